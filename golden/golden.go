// Package golden holds the golden set of the default run, and finds and replaces golden sets.
package golden

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/results/folder"
)

// BuiltIn is the golden set of the default run.
//
//go:embed manifest.json tables
var BuiltIn embed.FS

// DefaultDir is where a project keeps its own set.
const DefaultDir = "golden"

// Present reports whether dir holds a set, or what is left of one.
func Present(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, manifest.FileName))
	tables, _ := fs.Glob(os.DirFS(dir), manifest.TablePath("*"))
	return err == nil || len(tables) > 0
}

// Manifest is a run's manifest less what varies between machines: its provenance, its figures and the stages that
// make nothing else. It refuses a run that is not whole.
func Manifest(run *manifest.Manifest) (*manifest.Manifest, error) {
	if failed := run.Failed(); len(failed) > 0 {
		return nil, fmt.Errorf("a run with failed stages cannot be golden: %s", failed[0].Failure)
	}
	if len(run.Request.Stages) > 0 {
		return nil, errors.New("a run of only some stages cannot be golden")
	}
	m := &manifest.Manifest{Request: run.Request, Tables: run.Tables}
	for _, task := range run.Tasks {
		if task.Files = nil; len(task.Tables) > 0 {
			m.Tasks = append(m.Tasks, task)
		}
	}
	return m, nil
}

// Current reports whether an update from a set whose files are intact would have nothing to accept. Keys and code
// identities are left to go stale, so that an edit which changes no result changes no file.
func Current(set, run *manifest.Manifest) bool {
	old, errOld := json.Marshal(set.Request)
	fresh, errFresh := json.Marshal(run.Request)
	return errOld == nil && errFresh == nil && bytes.Equal(old, fresh) &&
		slices.EqualFunc(set.Tables, run.Tables, func(a, b manifest.Table) bool { return a.Object == b.Object })
}

// AsRecorded gives the bytes that have the recorded hash, if data is those bytes but for line ends that git converted.
func AsRecorded(data []byte, recorded digest.Hash) ([]byte, bool) {
	if digest.Of(data) == recorded {
		return data, true
	}
	unix := bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	if digest.Of(unix) == recorded {
		return unix, true
	}
	windows := bytes.ReplaceAll(unix, []byte("\n"), []byte("\r\n"))
	if digest.Of(windows) == recorded {
		return windows, true
	}
	return nil, false
}

// gitAttributes keeps git from converting line ends in tables, and names the driver that shows them as text.
const gitAttributes = "*.arrow binary diff=repro\n"

// Replace replaces the set in dir, all at once, by the run that m describes and whose folder is files. It tells kept
// of each file that was edited by hand, and is moved aside.
func Replace(dir string, m *manifest.Manifest, files fs.FS, kept func(name, movedTo string)) error {
	err := folder.Publish(dir, folder.Publication{Golden: true, Kept: kept, Fill: func(staging *folder.Staging) error {
		for _, t := range m.Tables {
			name := manifest.TablePath(t.Name)
			data, err := fs.ReadFile(files, name)
			if err != nil {
				return err
			}
			if digest.Of(data) != t.Hash {
				return fmt.Errorf("%s changed after the run wrote it", name)
			}
			if _, err := staging.WriteFile(name, data); err != nil {
				return err
			}
		}
		encoded, err := m.Encode()
		if err == nil {
			_, err = staging.WriteFile(manifest.FileName, encoded)
		}
		return err
	}})
	attributes := filepath.Join(dir, ".gitattributes")
	if _, missing := os.Stat(attributes); err == nil && missing != nil {
		err = os.WriteFile(attributes, []byte(gitAttributes), 0o666)
	}
	return err
}
