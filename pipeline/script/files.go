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

	"example.org/repro/pipeline/manifest"
)

// MaxFiles is the limit for the files of one stage.
const MaxFiles = 10_000

// bytecodeDir comes and goes as Python is used, so it is never part of a key.
const bytecodeDir = "__pycache__"

var errOutside = errors.New("it must lie in the config's folder, or below; a link there may lead elsewhere")

// Expand replaces the patterns and folders among the scripts' files by the names that they match now.
func Expand(scripts []manifest.Script) ([]manifest.Script, error) {
	scripts = slices.Clone(scripts)
	for i, s := range scripts {
		names := map[string]bool{}
		for _, pattern := range s.Files {
			if err := match(s.Dir, slashed(pattern), names); err != nil {
				return nil, &Error{i, s.Name, fmt.Errorf("files: %q: %w", pattern, err)}
			}
		}
		scripts[i].Files = slices.Sorted(maps.Keys(names))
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

// match adds to names the files that a pattern matches. As in a shell, wildcards pass over hidden files.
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
	found := false
	err := doublestar.GlobWalk(os.DirFS(filepath.Join(dir, folder)), pattern, func(name string, _ fs.DirEntry) error {
		if !slices.Contains(strings.Split(name, "/"), bytecodeDir) {
			names[path.Join(folder, name)], found = true, true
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
