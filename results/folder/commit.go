package folder

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"example.org/repro/pipeline/busy"
	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
)

// plan is a commit: the new run's files, and the old run's others.
type plan struct {
	Files    []string     `json:"files"`
	Hashes   digest.Index `json:"sha256,omitempty"`
	Obsolete []string     `json:"obsolete,omitempty"`
}

func readPlan(root *os.Root, name string) (plan, error) {
	var p plan
	data, err := root.ReadFile(name)
	if err == nil {
		err = json.Unmarshal(data, &p)
	}
	return p, err
}

// commit is the point after which the new run counts as written.
func (s *Staging) commit(old claims) error {
	p := plan{Files: slices.Sorted(maps.Keys(s.hashes)), Hashes: s.hashes}
	for _, name := range p.Files {
		_, err := s.root.Lstat(name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return explain(s.root, name, err)
		}
		if _, claimed := old[name]; err == nil && !claimed {
			if content, _ := contentOf(s.root, name); content != p.Hashes[name] {
				return errForeign(name)
			}
		}
	}
	p.Obsolete = slices.DeleteFunc(slices.Sorted(maps.Keys(old)), func(name string) bool { return !p.Hashes[name].IsZero() })
	data, err := json.Marshal(p)
	if err != nil {
		return err
	}
	if _, err := s.WriteFile(commitFile, data); err != nil {
		return err
	}
	return move(s.root, path.Join(stagingDir, commitFile), commitFile)
}

// explain words the commonest reason why a file's place cannot be reached.
func explain(root *os.Root, name string, err error) error {
	top, _, _ := strings.Cut(name, "/")
	if _, notLink := root.Readlink(top); notLink == nil {
		return fmt.Errorf("its %s is a link, and a run must lie in one folder; make the whole folder a link instead", top)
	}
	return err
}

// completion carries out a commit. It judges whose each file is only now, as the user may have edited one since a
// killed process made the commit.
type completion struct {
	root *os.Root
	old  claims
	kept func(name, movedTo string)
}

// run may be cut short and called again any number of times.
func (c completion) run() error {
	p, err := readPlan(c.root, commitFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return c.root.Remove(commitFile) // spoilt: the next publication writes every file anew
	}
	// The manifest goes last, so that a program which waits for it finds the rest in place.
	others := slices.DeleteFunc(p.Files, func(name string) bool { return name == manifest.FileName })
	// All the hashing comes first, so that the folder mixes two runs only for a moment.
	var arriving, edited []string
	for _, name := range slices.Concat(p.Obsolete, others, []string{manifest.FileName}) {
		_, err := c.root.Lstat(path.Join(stagingDir, name))
		staged := err == nil
		if !staged && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if !staged && !slices.Contains(p.Obsolete, name) {
			continue // already moved into place
		}
		switch content, err := contentOf(c.root, name); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case !content.IsZero() && content == p.Hashes[name]:
			continue
		case !c.old.owns(name, content):
			edited = append(edited, name)
		}
		if staged {
			arriving = append(arriving, name)
		}
	}
	for _, name := range slices.Concat(p.Obsolete, arriving) {
		if slices.Contains(edited, name) {
			if err := c.keep(name); err != nil {
				return err
			}
		}
		if err := c.replace(name); err != nil {
			return err
		}
	}
	return errors.Join(move(c.root, commitFile, ledgerFile), c.root.RemoveAll(stagingDir))
}

// replace puts the staged file in the place of the old one, or removes the old one if none is staged.
func (c completion) replace(name string) error {
	staged := path.Join(stagingDir, name)
	if _, err := c.root.Lstat(staged); !errors.Is(err, fs.ErrNotExist) {
		return move(c.root, staged, name)
	}
	if err := whenFree(name, func() error { return c.root.Remove(name) }); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	removeEmptied(c.root, path.Dir(name))
	return nil
}

// keep moves the user's file to the first of kept/, kept-2/, … in which its name is free.
func (c completion) keep(name string) error {
	to := path.Join(keptDir, name)
	for n := 2; ; n++ {
		if _, err := c.root.Lstat(to); errors.Is(err, fs.ErrNotExist) {
			break
		} else if n > maxKept {
			return errors.Join(fmt.Errorf("there is no free name to keep your %s under", name), err)
		}
		to = path.Join(keptDir+"-"+strconv.Itoa(n), name)
	}
	err := move(c.root, name, to)
	if err == nil && c.kept != nil {
		c.kept(name, to)
	}
	return err
}

// rename is a variable so that tests can make it fail.
var rename = (*os.Root).Rename

func move(root *os.Root, from, to string) error {
	if err := root.MkdirAll(path.Dir(to), 0o777); err != nil {
		return err
	}
	return whenFree(strings.TrimPrefix(from, stagingDir+"/"), func() error { return rename(root, from, to) })
}

func whenFree(name string, operation func() error) error {
	err := busy.Retry(operation)
	if busy.Is(err) {
		return fmt.Errorf("%w; if a program has %s open, close it and repeat the command", err, name)
	}
	return err
}

// removeEmptied removes a folder and those above it while they are empty. It leaves a link to a folder alone.
func removeEmptied(root *os.Root, dir string) {
	for ; dir != "."; dir = path.Dir(dir) {
		if info, err := root.Lstat(dir); err != nil || !info.IsDir() || root.Remove(dir) != nil {
			return
		}
	}
}
