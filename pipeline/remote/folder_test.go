//go:build unix

package remote

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"

	"example.org/repro/pipeline/cache"
)

func TestFilesAreLikeTheFolderWhateverTheUmask(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o077))
	for _, mode := range []fs.FileMode{0o700, 0o770, 0o775, 0o777 | fs.ModeSticky} {
		dir := t.TempDir()
		check(t, os.Chmod(dir, mode))
		u := newUser(t, site{location: dir})
		u.push(u.computeMany(2)...)
		check(t, filepath.Walk(dir, func(name string, info fs.FileInfo, err error) error {
			want := mode & 0o666
			if info.IsDir() {
				want = mode.Perm() | fs.ModeDir
			}
			if name != dir && info.Name() != ".keep" && info.Mode() != want {
				t.Errorf("%s is %v, want %v", name, info.Mode(), want)
			}
			return err
		}))
	}
}

func TestLinksAndPipesAreNotFollowed(t *testing.T) {
	s, outside := folderSite(t), t.TempDir()
	writer := newUser(t, s)
	key := writer.computeMany(1)[0]
	writer.push(key)
	record := filepath.Join(s.location, cache.RecordPath(key))
	check(t, os.Rename(record, filepath.Join(outside, "record")))
	for _, plant := range []func() error{
		func() error { return os.Symlink(filepath.Join(outside, "record"), record) },
		func() error { return syscall.Mkfifo(record, 0o666) },
	} {
		check(t, plant())
		reader := newUser(t, s)
		if reader.fetchAll(key) != 0 || writer.again().push(key).Repaired != 1 {
			t.Error("it was not taken for damage")
		}
		reader.wantOneWarning("damaged")
		check(t, os.Remove(record))
	}

	check(t, os.RemoveAll(filepath.Dir(record)))
	check(t, os.Symlink(outside, filepath.Dir(record)))
	_, err := writer.again().Push(t.Context(), writer.computeMany(1), false)
	if entries, _ := os.ReadDir(outside); err == nil || len(entries) != 1 {
		t.Errorf("a push through a link gave %v, and left %v", err, entries)
	}
}

// A dead network mount holds a read for ever, whatever its context.
func TestHungFolderIsGivenUp(t *testing.T) {
	s := folderSite(t)
	u := connect(t, s, newUser(t, s).cache, Options{Timeout: 50 * time.Millisecond})
	u.store = watched{u.store, func(string) { <-t.Context().Done() }}
	u.fetchAll(someKeys(100)...)
	u.wantOneWarning("does not answer")
}

func TestAFileInUseIsWaitedFor(t *testing.T) {
	var refused sync.Map
	t.Cleanup(func() { rename = (*os.Root).Rename })
	rename = func(root *os.Root, from, to string) error {
		if _, again := refused.LoadOrStore(from, true); !again {
			return syscall.EBUSY
		}
		return root.Rename(from, to)
	}
	s := folderSite(t)
	writer := newUser(t, s)
	keys := writer.computeMany(2)
	writer.push(keys...)
	if got := newUser(t, s).fetchAll(keys...); got != 2 {
		t.Errorf("fetched %d", got)
	}
}
