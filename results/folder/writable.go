package folder

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"example.org/repro/pipeline/manifest"
)

// CheckWritable finds, before any computing, most reasons why Publish would fail in dir. It leaves nothing behind.
func CheckWritable(dir string, golden bool) error {
	if err := checkWritable(dir, golden); err != nil {
		return fmt.Errorf("cannot write %s: %w", dir, err)
	}
	return nil
}

func checkWritable(dir string, golden bool) error {
	nearest := filepath.Clean(dir)
	for {
		if _, err := os.Lstat(nearest); err == nil || nearest == filepath.Dir(nearest) {
			break
		}
		nearest = filepath.Dir(nearest)
	}
	if info, err := os.Stat(nearest); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file, not a folder", nearest)
	}
	root, err := os.OpenRoot(nearest)
	if nearest != filepath.Clean(dir) {
		if err != nil {
			return nil // a folder that cannot be listed may still be written; Publish will tell
		}
		defer root.Close()
		return probe(root, ".")
	} else if err != nil {
		return err
	}
	defer root.Close()
	if err := checkManifest(root, golden); err != nil {
		return err
	}
	for _, sub := range []string{".", privateDir, "tables", "figures"} {
		if err := probe(root, sub); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return explain(root, sub, err)
		}
	}
	lock, err := root.OpenFile(lockFile, os.O_RDWR, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return lock.Close()
}

// probe makes and removes a file, as permission bits say nothing of access lists, quotas or read-only mounts.
func probe(root *os.Root, dir string) error {
	name := path.Join(dir, ".repro-"+rand.Text())
	file, err := root.Create(name)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("no file can be made in %s: %w", filepath.Join(root.Name(), dir), failed.Err)
	}
	return errors.Join(file.Close(), root.Remove(name))
}

// checkManifest reads a whole manifest only if it does not begin like one of the kind that is to replace it.
func checkManifest(root *os.Root, golden bool) error {
	file, err := root.Open(manifest.FileName)
	if err != nil {
		return nil // none, or one that Publish sets aside
	}
	defer file.Close()
	first := "id"
	if golden {
		first = "request"
	}
	usual := fmt.Appendf(nil, "{\n \"format\": %d,\n %q", manifest.Format, first)
	if start, _ := io.ReadAll(io.LimitReader(file, int64(len(usual)))); bytes.Equal(start, usual) {
		return nil
	}
	old, err := claimsFor(root, golden)
	if _, claimed := old[manifest.FileName]; err == nil && !claimed {
		return errForeign(manifest.FileName)
	}
	return err
}
