// Package folder reads and replaces the files of one run in a folder: an output folder or a golden set.
//
// A new run is written beside the old one, committed by a single rename, and then moved into place. Whoever finds a
// commit that a killed process left half done completes it. Only bytes that repro wrote are replaced or removed: a
// file that the user has edited is moved aside.
package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"example.org/repro/pipeline/manifest"
)

// What repro keeps for itself in a folder.
const (
	privateDir = ".repro"
	lockFile   = privateDir + "/lock"
	stagingDir = privateDir + "/new"
	commitFile = privateDir + "/commit.json" // the plan, while it is being carried out
	ledgerFile = privateDir + "/files.json"  // the plan, afterwards
)

// Where the files that a user edited go, and how many versions of one file are looked past for a free name.
const (
	keptDir = "kept"
	maxKept = 100_000
)

// ErrNoRun is the cause of an error about a folder without a manifest.
var ErrNoRun = errors.New("holds no run")

// View is a folder's run, which no writer replaces until Close.
type View struct {
	Manifest *manifest.Manifest
	// Files is the whole folder.
	Files fs.FS

	lock *flock.Flock
}

// Open reads the run in dir.
func Open(dir string) (*View, error) {
	v := &View{Files: os.DirFS(dir), lock: flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_RDONLY))}
	for {
		_ = v.lock.RLock() // a folder without the lock file has never had a writer here
		if !Unfinished(dir) {
			break
		}
		v.Close()
		if err := withLock(dir, nil, func(*os.Root) error { return nil }); err != nil {
			return nil, fmt.Errorf("%s was left half written: %w", dir, err)
		}
	}
	var err error
	if v.Manifest, err = ReadManifest(v.Files); err != nil {
		v.Close()
		if errors.Is(err, ErrNoRun) {
			return nil, fmt.Errorf("%s %w", dir, err)
		}
		return nil, fmt.Errorf("%s: %w", filepath.Join(dir, manifest.FileName), err)
	}
	return v, nil
}

// Close lets writers in again.
func (v *View) Close() { _ = v.lock.Close() }

// ReadManifest reads the manifest at the root of files.
func ReadManifest(files fs.FS) (*manifest.Manifest, error) {
	data, err := fs.ReadFile(files, manifest.FileName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNoRun
	} else if err != nil {
		return nil, err
	}
	return manifest.Decode(data)
}

// Unfinished reports whether a commit in dir is under way, or was cut short.
func Unfinished(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, commitFile))
	return err == nil
}

// takeLock is a variable so that tests can make it fail.
var takeLock = (*flock.Flock).Lock

// withLock makes the caller the folder's only writer, and completes any earlier commit. The system releases the lock
// when its holder dies.
func withLock(dir string, kept func(name, movedTo string), do func(*os.Root) error) error {
	if err := os.MkdirAll(filepath.Join(dir, privateDir), 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	lock := flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	// Cluster file systems without locks each say so in their own way, so only a failure to open the file counts.
	if unopened, ok := errors.AsType[*fs.PathError](takeLock(lock)); ok && unopened.Op == "open" {
		return unopened
	}
	defer lock.Close()
	if err := root.WriteFile(privateDir+"/.gitignore", []byte("*\n"), 0o666); err != nil {
		return err
	}
	if Unfinished(dir) {
		old, _, _ := readClaims(root) // what cannot be read claims nothing, and so loses nothing
		if err := (completion{root, old, kept}).run(); err != nil {
			return err
		}
	}
	return do(root)
}
