package remote

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.org/repro/pipeline/busy"
	"example.org/repro/pipeline/cache"
)

// folder is a remote that several users may write. What is made in it gets the group and permissions of the folder
// itself, whatever the writer's umask. No link leads out of it.
type folder struct {
	dir    string
	create bool
}

// newFolder refuses the slips that a push would turn into a folder that no one shares.
func newFolder(dir string, create bool) (folder, error) {
	for part := range strings.SplitSeq(filepath.ToSlash(dir), "/") {
		switch {
		case part == "~":
			return folder{}, fmt.Errorf("the remote %s: only a shell knows what ~ stands for; spell out the folder", dir)
		case strings.HasPrefix(strings.ToLower(part), "s3:"):
			return folder{}, errors.New("an S3 remote is s3://bucket/prefix, with two slashes")
		}
	}
	return folder{dir, create}, nil
}

func (f folder) openRoot() (*os.Root, error) {
	root, err := os.OpenRoot(f.dir)
	if errors.Is(err, fs.ErrNotExist) && !f.create {
		return nil, errors.New("there is no such folder")
	}
	return root, err
}

func (f folder) open(_ context.Context, name string) (io.ReadCloser, error) {
	root, err := f.openRoot()
	if err != nil {
		return nil, err
	}
	defer root.Close()
	info, err := root.Lstat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, cache.ErrDamaged
	}
	var file *os.File
	err = busy.Retry(func() (err error) { file, err = root.Open(name); return err })
	if errors.Is(err, fs.ErrPermission) {
		return nil, fmt.Errorf("%w (%w)", cache.ErrDamaged, fs.ErrPermission)
	}
	return file, err
}

// rename is a variable so that tests can make it fail.
var rename = (*os.Root).Rename

func (f folder) put(_ context.Context, name string, data []byte, sent meter) error {
	if f.create && name == cache.FormatPath { // the first write; a folder that vanishes later is a failure
		if err := os.MkdirAll(f.dir, 0o777); err != nil {
			return err
		}
	}
	root, err := f.openRoot()
	if err != nil {
		return err
	}
	defer root.Close()
	like, err := root.Stat(".")
	if err != nil {
		return err
	}
	shared, temp := sharedRoot{root, like}, cache.TempPath()
	for _, dir := range []string{path.Dir(temp), path.Dir(name)} {
		if err := shared.mkdirAll(dir); err != nil {
			return err
		}
	}
	if err = shared.write(temp, data, sent); err == nil {
		err = busy.Retry(func() error { return rename(root, temp, name) })
	}
	if err != nil {
		_ = root.Remove(temp) // or else gc will
	}
	return err
}

func (f folder) list(_ context.Context, dir string, each func(cache.File)) error {
	root, err := f.openRoot()
	if err != nil {
		return err
	}
	defer root.Close()
	return cache.Walk(root.FS(), dir, each)
}

// sharedRoot makes files and folders that are like the root.
type sharedRoot struct {
	*os.Root
	like fs.FileInfo
}

// share may fail, as some file systems have neither groups nor permissions.
func (s sharedRoot) share(name string, bits fs.FileMode) {
	if group, known := groupOf(s.like); known {
		_ = s.Lchown(name, -1, group)
	}
	_ = s.Chmod(name, s.like.Mode()&bits)
}

// mkdirAll prepares each folder under another name, so that no colleague meets it while it is private. It leaves out
// the sticky bit, which would keep them from repairing a file.
func (s sharedRoot) mkdirAll(dir string) error {
	if _, err := s.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := s.mkdirAll(path.Dir(dir)); err != nil {
		return err
	}
	temp := dir + "." + rand.Text()
	if err := s.Mkdir(temp, 0o777); err != nil {
		return err
	}
	s.share(temp, fs.ModePerm|fs.ModeSetgid)
	// A rename would replace an empty folder that another writer has just made and is about to use.
	err := s.WriteFile(temp+"/.keep", nil, 0o666)
	if err == nil {
		err = s.Rename(temp, dir)
	}
	if err != nil {
		_ = s.RemoveAll(temp)
		if _, absent := s.Stat(dir); absent == nil {
			return nil // another writer was first
		}
	}
	return err
}

func (s sharedRoot) write(name string, data []byte, sent meter) error {
	file, err := s.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	s.share(name, 0o666)
	for chunk := range slices.Chunk(data, 1<<20) {
		if _, err = file.Write(chunk); err != nil {
			break
		}
		sent(len(chunk))
	}
	return errors.Join(err, file.Sync(), file.Close())
}
