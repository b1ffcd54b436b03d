package cache

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
)

// RunEntry is a past run.
type RunEntry struct {
	ID   string
	Used time.Time
}

func runPath(id string) string { return runsDir + "/" + id }

// PutRun keeps a run's manifest.
func (c *Cache) PutRun(id string, encoded []byte) error { return c.write(runPath(id), seal(encoded)) }

// UseRun notes that a run was repeated, and reports whether its manifest is still kept.
func (c *Cache) UseRun(id string) bool {
	c.touch(runPath(id))
	_, err := os.Stat(c.path(runPath(id)))
	return err == nil
}

// Runs lists the past runs, the most recently used first.
func (c *Cache) Runs() ([]RunEntry, error) {
	files, err := c.list(runsDir)
	runs := make([]RunEntry, len(files))
	for i, f := range files {
		runs[i] = RunEntry{f.base(), f.Used}
	}
	slices.SortStableFunc(runs, func(a, b RunEntry) int { return b.Used.Compare(a.Used) })
	return runs, err
}

// Run reads the manifest of a run that Runs lists. The error is a *Miss.
func (c *Cache) Run(id string) (m *manifest.Manifest, err error) {
	body, err := c.readSealed(runPath(id))
	if err == nil {
		m, err = manifest.Decode(body)
	}
	if err != nil {
		return nil, &Miss{"run " + id, err}
	}
	return m, nil
}

// FindRun completes the first digits of a run's id. It gives "" if no run has them.
func (c *Cache) FindRun(prefix string) (string, error) {
	runs, err := c.Runs()
	runs = slices.DeleteFunc(runs, func(r RunEntry) bool { return !strings.HasPrefix(r.ID, strings.ToLower(prefix)) })
	switch {
	case err != nil || len(runs) == 0:
		return "", err
	case len(runs) > 1:
		return "", fmt.Errorf("%d runs begin with %q; give more of the id", len(runs), prefix)
	}
	return runs[0].ID, nil
}

// Folder is what was last written to an output folder. It keeps that run from gc, and lets a repeat of the run see
// from sizes and times alone that there is nothing to write.
type Folder struct {
	Path  string  `json:"path"` // absolute
	Run   string  `json:"run"`
	Files []Stamp `json:"files"`
}

// Stamp is a file's size and time of modification, in nanoseconds.
type Stamp struct {
	Name string `json:"name"`
	Size int64  `json:"size"`
	Time int64  `json:"time"`
}

// StampOf looks at the file with a slash-separated name in dir. A file that is not there has size -1.
func StampOf(dir, name string) Stamp {
	info, err := os.Stat(filepath.Join(dir, filepath.FromSlash(name)))
	if err != nil {
		return Stamp{Name: name, Size: -1}
	}
	return Stamp{name, info.Size(), info.ModTime().UnixNano()}
}

// Untouched reports whether every file still has its size and time.
func (f Folder) Untouched() bool {
	return !slices.ContainsFunc(f.Files, func(s Stamp) bool { return s.Size < 0 || StampOf(f.Path, s.Name) != s })
}

func folderPath(path string) string { return foldersDir + "/" + digest.Of([]byte(path)).String() }

// PutFolder remembers an output folder.
func (c *Cache) PutFolder(f Folder) error {
	body, err := json.Marshal(f)
	if err != nil {
		return err
	}
	return c.write(folderPath(f.Path), seal(body))
}

// Folder recalls the output folder at an absolute path. It is the zero Folder if nothing sound is known.
func (c *Cache) Folder(path string) Folder {
	f, _ := c.readFolder(folderPath(path))
	return f
}

func (c *Cache) readFolder(name string) (Folder, error) {
	var f Folder
	body, err := c.readSealed(name)
	if err == nil {
		err = json.Unmarshal(body, &f)
	}
	if err != nil {
		return Folder{}, &Miss{"output folder record " + name, err}
	}
	return f, nil
}
