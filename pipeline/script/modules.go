package script

import (
	"context"
	"encoding/base64"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.org/repro/pipeline/cache"
	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
)

// The most that is looked at, and read, below one entry of Python's path.
const (
	maxModuleFiles = 1_000_000
	maxModuleBytes = 8 << 30
)

// looseData is the fingerprint's name for the files on Python's path that are neither modules nor in a folder with __init__.py.
const looseData = "the data beside Python's modules"

// hashModules hashes what Python can import from an entry of its path: the modules with all files of the packages, and
// apart from them the loose data, which a module can read just as well.
// Versions alone would miss an editable install, a package that was copied in, and one that was edited in place.
// The hashes are those of names and contents, so two installations of the same packages share them.
// It moves edited up to the time of the newest module.
func hashModules(ctx context.Context, root string, hashes *fileHashes, edited *time.Time) (modules, data digest.Hash, err error) {
	w := &moduleWalk{ctx: ctx, root: root, hashes: hashes, edited: edited, recorded: map[string]recordedFile{}}
	entries, _ := os.ReadDir(root) // it may be a zip file
	for _, entry := range entries {
		if isMetadata(entry.Name()) {
			w.listing = fmt.Appendf(w.listing, "%q\n", entry.Name())
			w.readRecord(filepath.Join(root, entry.Name(), "RECORD"))
		}
	}
	err = w.visit(".", false, nil)
	return digest.Of(w.listing), digest.Of(w.loose), err
}

func isMetadata(name string) bool {
	return path.Ext(name) == ".dist-info" || path.Ext(name) == ".egg-info"
}

type moduleWalk struct {
	ctx      context.Context
	root     string
	recorded map[string]recordedFile
	hashes   *fileHashes
	edited   *time.Time
	listing  []byte
	loose    []byte
	files    int
	bytes    int64
}

// recordedFile is what an installer noted, which saves reading a file that has not been touched since.
type recordedFile struct {
	hash      digest.Hash
	size      int64
	installed time.Time
}

// readRecord passes over what it cannot read: those files are then hashed.
func (w *moduleWalk) readRecord(name string) {
	file, err := os.Open(name)
	if err != nil {
		return
	}
	defer file.Close()
	info, errStat := file.Stat()
	rows, errRead := csv.NewReader(file).ReadAll()
	if errStat != nil || errRead != nil {
		return
	}
	for _, row := range rows {
		if len(row) != 3 {
			return
		}
		encoded, isSHA256 := strings.CutPrefix(row[1], "sha256=")
		hash, errHash := base64.RawURLEncoding.DecodeString(encoded)
		size, errSize := strconv.ParseInt(row[2], 10, 64)
		if isSHA256 && errHash == nil && errSize == nil && len(hash) == len(digest.Hash{}) {
			w.recorded[row[0]] = recordedFile{digest.Hash(hash), size, info.ModTime()}
		}
	}
}

// visit follows links, as Python does. What cannot be read here cannot be imported either.
func (w *moduleWalk) visit(name string, inPackage bool, above []fs.FileInfo) error {
	if w.files++; w.files > maxModuleFiles || w.bytes > maxModuleBytes {
		return errors.New("there is too much in it to watch")
	}
	info, err := os.Stat(filepath.Join(w.root, name))
	switch {
	case err != nil:
	case info.IsDir():
		if !slices.ContainsFunc(above, func(a fs.FileInfo) bool { return os.SameFile(a, info) }) {
			err = w.visitFolder(name, inPackage, append(above, info))
		}
	case !info.Mode().IsRegular():
	case inPackage || name == "." || isModule(name):
		if isModule(name) && info.ModTime().After(*w.edited) {
			*w.edited = info.ModTime()
		}
		err = w.addFile(&w.listing, name, info)
	case w.recorded[name].size > 0 || !isArchive(filepath.Join(w.root, name)):
		err = w.addFile(&w.loose, name, info)
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return err
}

func isModule(name string) bool {
	return slices.Contains([]string{".py", ".pyc", ".so", ".pyd", ".pth"}, path.Ext(name))
}

func (w *moduleWalk) visitFolder(name string, inPackage bool, above []fs.FileInfo) error {
	entries, err := os.ReadDir(filepath.Join(w.root, name))
	if err != nil {
		return err
	}
	has := func(file string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == file })
	}
	if name != "." && (has("pyvenv.cfg") || has("conda-meta")) {
		return nil // an environment within a project; if it is in use, it is on the path itself
	}
	if name != "." && (has(manifest.FileName) || has(cache.FormatPath)) && isProduct(filepath.Join(w.root, name)) {
		return nil
	}
	inPackage = inPackage || has("__init__.py")
	for _, entry := range entries {
		if !inPackage && isMetadata(entry.Name()) || entry.Name() == bytecodeDir || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if err := w.visit(path.Join(name, entry.Name()), inPackage, above); err != nil {
			return err
		}
	}
	return w.ctx.Err()
}

func (w *moduleWalk) addFile(listing *[]byte, name string, info fs.FileInfo) (err error) {
	noted, known := w.recorded[name]
	if !known || noted.size != info.Size() || info.ModTime().After(noted.installed) {
		w.bytes += info.Size()
		noted.hash, err = w.hashes.of(filepath.Join(w.root, name), info)
	}
	*listing = append(append(append(*listing, name...), 0), noted.hash[:]...)
	return err
}
