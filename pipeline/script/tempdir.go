package script

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"example.org/repro/pipeline/digest"
)

// tempLock is held for as long as its folder is in use.
const tempLock = ".lock"

// tempDir has a folder for each running task, with its scratch folder and its temporary files.
type tempDir struct {
	path   string
	lock   *flock.Flock
	warden *warden
}

// tempPrefix tells machines apart, as on a shared file system one may not see another's locks.
func tempPrefix() string {
	host, _ := os.Hostname()
	return "repro-" + digest.Of([]byte(host)).Short()[:6] + "-"
}

var sweepOnce sync.Once

func newTempDir() (*tempDir, error) {
	sweepOnce.Do(removeAbandoned)
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	path, err := os.MkdirTemp(parent, tempPrefix())
	if err != nil {
		return nil, err
	}
	t := &tempDir{path, flock.New(filepath.Join(path, tempLock)), newWarden(path)}
	if locked, _ := t.lock.TryLock(); !locked {
		_ = os.Remove(t.lock.Path()) // without it, the folder is never taken to be abandoned
	}
	return t, nil
}

func (t *tempDir) remove() {
	_ = t.lock.Close()
	_ = os.RemoveAll(t.path)
	t.warden.close()
}

// removeAbandoned removes what is left when a power cut or a batch system ends repro and its watcher at once.
func removeAbandoned() {
	entries, _ := os.ReadDir(os.TempDir())
	prefix := tempPrefix()
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		path := filepath.Join(os.TempDir(), entry.Name())
		lock := flock.New(filepath.Join(path, tempLock))
		if info, err := os.Stat(lock.Path()); err != nil || time.Since(info.ModTime()) < time.Minute { // its owner may be about to lock it
			continue
		}
		if free, _ := lock.TryLock(); free {
			_ = lock.Close()
			_ = os.RemoveAll(path)
		}
	}
}
