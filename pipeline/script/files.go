package script

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/dustin/go-humanize"

	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/memory"
)

// MaxFiles is the limit for the files of one stage.
const MaxFiles = 10_000

// bytecodeDir comes and goes as Python is used, so it is never part of a key.
const bytecodeDir = "__pycache__"

var errOutside = errors.New("it must lie in the config's folder, or below; a link there may lead elsewhere")

// Expand replaces the patterns and folders among the scripts' files by the names that they match now.
func Expand(scripts []manifest.Script) ([]manifest.Script, error) {
	if len(scripts) == 0 {
		return scripts, nil
	}
	return expand(scripts, memory.Available()/2)
}

// expand refuses files of more than limit bytes in all, since a run holds its snapshot of them in memory.
func expand(scripts []manifest.Script, limit int64) ([]manifest.Script, error) {
	scripts = slices.Clone(scripts)
	counted, total := map[string]bool{}, int64(0)
	for i, s := range scripts {
		names := map[string]bool{}
		for _, pattern := range s.Files {
			if err := match(s.Dir, slashed(pattern), names); err != nil {
				return nil, &Error{i, s.Name, fmt.Errorf("files: %q: %w", pattern, err)}
			}
		}
		scripts[i].Files = slices.Sorted(maps.Keys(names))
		for _, name := range scripts[i].Files {
			name = filepath.Join(s.Dir, name)
			if info, err := os.Stat(name); err == nil && !counted[name] {
				counted[name], total = true, total+info.Size()
			}
		}
		if total > limit {
			return nil, &Error{i, s.Name, fmt.Errorf("files: the stages' files come to %s, and this machine has room for %s; name large data by its path in a parameter instead",
				humanize.Bytes(uint64(total)), humanize.Bytes(uint64(limit)))}
		}
		if s.Lock == "" {
			continue
		}
		scripts[i].Lock = slashed(s.Lock)
		if info, err := os.Stat(filepath.Join(s.Dir, scripts[i].Lock)); filepath.IsLocal(scripts[i].Lock) && (err != nil || info.IsDir()) {
			return nil, &Error{i, s.Name, fmt.Errorf("lock: %q: no such file", s.Lock)}
		}
	}
	return scripts, nil
}

// slashed lets a config that was written on Windows work anywhere.
func slashed(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

// match adds to names the files that a pattern matches. As in a shell, wildcards pass over hidden files, and also
// over what repro wrote.
func match(dir, pattern string, names map[string]bool) error {
	if !filepath.IsLocal(pattern) {
		return errOutside
	}
	folder := "."
	if info, err := os.Stat(filepath.Join(dir, pattern)); err == nil && !info.IsDir() {
		names[pattern] = true
		return nil
	} else if err == nil {
		folder, pattern = pattern, "**"
	}
	var written []string // if the config's folder is itself an output folder
	if run := runIn(dir); run != nil {
		written = append(run.Paths(), manifest.FileName)
	}
	found, root := false, filepath.Join(dir, folder)
	err := doublestar.GlobWalk(withoutProducts{os.DirFS(root).(fs.StatFS), root}, pattern, func(name string, _ fs.DirEntry) error {
		name = path.Join(folder, name)
		info, err := os.Stat(filepath.Join(dir, name))
		archive := err == nil && info.Mode().IsRegular() && isArchive(filepath.Join(dir, name))
		if !archive && !slices.Contains(written, name) && !slices.Contains(strings.Split(name, "/"), bytecodeDir) {
			names[name], found = true, true
		}
		if len(names) > MaxFiles {
			return fmt.Errorf("more than the limit of %d files", MaxFiles)
		}
		return nil
	}, doublestar.WithFilesOnly(), doublestar.WithNoHidden(), doublestar.WithFailOnIOErrors())
	if err == nil && !found {
		err = errors.New("no such file")
	}
	return err
}

// copied lists the user's files that a script's scratch folder gets.
func copied(s manifest.Script) []string {
	if s.Lock == "" {
		return s.Files
	}
	return append([]string{s.Lock}, s.Files...)
}

// checkFiles also guards against the names in someone else's manifest.
func checkFiles(s manifest.Script) error {
	for _, name := range copied(s) {
		top, _, _ := strings.Cut(path.Clean(filepath.ToSlash(name)), "/")
		switch {
		case !filepath.IsLocal(name):
			return fmt.Errorf("%s: %w", name, errOutside)
		case slices.Contains(reserved, strings.ToLower(top)):
			return fmt.Errorf("%s: the name %s is taken in the stage's scratch folder; rename yours", name, top)
		}
	}
	return nil
}
