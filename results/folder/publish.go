package folder

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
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
}

// Publish carries out p in dir. A file whose bytes stay the same is not touched.
func Publish(dir string, p Publication) error {
	err := withLock(dir, func(root *os.Root) error {
		owned, err := ownedFiles(root, p.Golden)
		if err != nil {
			return err
		}
		if err := root.RemoveAll(stagingDir); err != nil {
			return err
		}
		staging := &Staging{root: root, hashes: digest.Index{}}
		if err = p.Fill(staging); err == nil {
			err = staging.commit(owned)
		}
		if err != nil {
			_ = root.RemoveAll(stagingDir) // to free a full disk; the next writer would do it too
			return err
		}
		if err = completeCommit(root); err == nil && p.Done != nil {
			p.Done()
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", dir, err)
	}
	return nil
}

// plan is a commit: the new run's files, and the old run's others.
type plan struct {
	Files    []string `json:"files"`
	Obsolete []string `json:"obsolete,omitempty"`
}

func readPlan(root *os.Root, name string) (plan, error) {
	var p plan
	data, err := root.ReadFile(name)
	if err == nil {
		err = json.Unmarshal(data, &p)
	}
	return p, err
}

// ownedFiles lists the files that repro wrote. The ledger knows them even if the manifest was edited or removed; the
// manifest knows them in a fresh clone.
func ownedFiles(root *os.Root, golden bool) ([]string, error) {
	ledger, _ := readPlan(root, ledgerFile)
	data, err := root.ReadFile(manifest.FileName)
	if err != nil {
		return ledger.Files, nil //nolint:nilerr // no manifest, so no more files
	}
	switch old, err := manifest.Decode(data); {
	case errors.Is(err, manifest.ErrNewer):
		return nil, err
	case err != nil && bytes.Contains(data, []byte(`"request":`)) && bytes.Contains(data, []byte(`"instances":`)):
		// A merge conflict has spoilt it, but it still names its tables.
		tables, _ := fs.Glob(root.FS(), manifest.TablePath("*"))
		tables = slices.DeleteFunc(tables, func(name string) bool {
			return !bytes.Contains(data, fmt.Appendf(nil, `"name": %q`, manifest.TableName(name)))
		})
		return slices.Concat(ledger.Files, tables, []string{manifest.FileName}), nil
	case err != nil:
		return ledger.Files, nil //nolint:nilerr // someone else's file, which commit protects
	case old.Provenance == nil && !golden:
		return nil, errors.New("it holds a golden set, which only `repro golden update` replaces; choose another --out")
	case old.Provenance != nil && golden:
		return nil, errors.New("it is the output folder of a run; choose another --golden")
	default:
		return slices.Concat(ledger.Files, old.Paths(), []string{manifest.FileName}), nil
	}
}

func (s *Staging) commit(owned []string) error {
	var p plan
	for name, hash := range s.hashes {
		p.Files = append(p.Files, name)
		switch present, err := digest.OfFile(s.root.Open(name)); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return s.explain(name, err)
		case present == hash:
			if err := s.root.Remove(path.Join(stagingDir, name)); err != nil {
				return err
			}
		case !slices.Contains(owned, name):
			return fmt.Errorf("repro did not write the %s that is there, and will not replace it; move it, or choose another folder", name)
		}
	}
	slices.Sort(p.Files)
	p.Obsolete = slices.DeleteFunc(owned, func(name string) bool { return slices.Contains(p.Files, name) })
	data, err := json.Marshal(p)
	if err != nil {
		return err
	}
	if _, err := s.WriteFile(commitFile, data); err != nil {
		return err
	}
	return s.root.Rename(path.Join(stagingDir, commitFile), commitFile)
}

// explain words the commonest reason why a file's place cannot be reached.
func (s *Staging) explain(name string, err error) error {
	top, _, _ := strings.Cut(name, "/")
	if _, notLink := s.root.Readlink(top); notLink == nil {
		return fmt.Errorf("its %s is a link, and a run must lie in one folder; make the whole folder a link instead", top)
	}
	return err
}

// completeCommit may be cut short and called again any number of times.
func completeCommit(root *os.Root) error {
	p, err := readPlan(root, commitFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return root.Remove(commitFile) // spoilt: the next publication writes every file anew
	}
	for _, name := range p.Obsolete {
		if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		removeEmptied(root, path.Dir(name))
	}
	// The manifest goes last, so that a program which waits for it finds the rest in place.
	others := slices.DeleteFunc(p.Files, func(name string) bool { return name == manifest.FileName })
	for _, name := range append(others, manifest.FileName) {
		if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
			return err
		}
		if err := root.Rename(path.Join(stagingDir, name), name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return errors.Join(root.Rename(commitFile, ledgerFile), root.RemoveAll(stagingDir))
}

// removeEmptied removes a folder and those above it while they are empty. It leaves a link to a folder alone.
func removeEmptied(root *os.Root, dir string) {
	for ; dir != "."; dir = path.Dir(dir) {
		if info, err := root.Lstat(dir); err != nil || !info.IsDir() || root.Remove(dir) != nil {
			return
		}
	}
}
