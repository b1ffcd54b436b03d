package folder

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"sync"

	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
)

// Staging receives the files of a new run. It is safe for concurrent use.
type Staging struct {
	root *os.Root

	mu     sync.Mutex
	hashes digest.Index
}

// Create writes one file, by its slash-separated name in the folder.
func (s *Staging) Create(name string, write func(io.Writer) error) (manifest.Object, error) {
	staged := path.Join(stagingDir, name)
	if err := s.root.MkdirAll(path.Dir(staged), 0o777); err != nil {
		return manifest.Object{}, err
	}
	file, err := s.root.Create(staged)
	if err != nil {
		return manifest.Object{}, err
	}
	sum := sha256.New()
	buffered := bufio.NewWriterSize(io.MultiWriter(file, sum), 64<<10)
	if err = write(buffered); err == nil {
		err = buffered.Flush()
	}
	size, seekErr := file.Seek(0, io.SeekCurrent)
	object := manifest.Object{Name: name, Hash: digest.Hash(sum.Sum(nil)), Size: size}
	s.mu.Lock()
	s.hashes[name] = object.Hash
	s.mu.Unlock()
	return object, errors.Join(err, seekErr, file.Sync(), file.Close())
}

// WriteFile is Create for bytes at hand.
func (s *Staging) WriteFile(name string, data []byte) (manifest.Object, error) {
	return s.Create(name, func(w io.Writer) error { _, err := w.Write(data); return err })
}

// Publication replaces the run in a folder.
type Publication struct {
	// Golden says which kind of folder this is. Neither kind replaces the other.
	Golden bool
	// Fill writes the new files, the manifest among them.
	Fill func(*Staging) error
	// Done, if set, is called when they are in place, before the next writer is let in.
	Done func()
	// Kept, if set, hears of each file of the old run that the user had edited or replaced, and of where it now lies.
	// Both names are slash-separated and relative to the folder.
	Kept func(name, movedTo string)
}

// Publish carries out p in dir. A file whose bytes stay the same is not touched.
func Publish(dir string, p Publication) error {
	err := withLock(dir, p.Kept, func(root *os.Root) error {
		old, err := claimsFor(root, p.Golden)
		if err != nil {
			return err
		}
		if err := root.RemoveAll(stagingDir); err != nil {
			return err
		}
		staging := &Staging{root: root, hashes: digest.Index{}}
		if err = p.Fill(staging); err == nil {
			err = staging.commit(old)
		}
		if err != nil {
			_ = root.RemoveAll(stagingDir) // to free a full disk; the next writer would do it too
			return err
		}
		if err = (completion{root, old, p.Kept}).run(); err == nil && p.Done != nil {
			p.Done()
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", dir, err)
	}
	return nil
}
