package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.org/repro/pipeline/digest"
)

// Format is the version of the manifest format, which golden sets and archives share.
const Format = 1

// FileName is the manifest's name in an output folder, a golden set or an archive.
const FileName = "manifest.json"

// ErrNewer marks data whose format this build does not know.
var ErrNewer = errors.New("written by a newer repro; upgrade to read it")

// stored keeps each stage's code once, rather than in every task.
type stored struct {
	Format int `json:"format"`
	Manifest
	Code map[string]digest.Index `json:"code"`
}

// Encode writes m as indented JSON.
func (m *Manifest) Encode() ([]byte, error) {
	s := stored{Format, *m, map[string]digest.Index{}}
	s.Tasks = slices.Clone(m.Tasks)
	for i := range s.Tasks {
		if action := &s.Tasks[i].Action; action.Code != nil {
			s.Code[action.Stage], action.Code = action.Code, nil
		}
	}
	data, err := json.MarshalIndent(s, "", " ")
	return append(data, '\n'), err
}

// Decode reads a manifest from anywhere. The names of its tables and files cannot lead out of a folder.
func Decode(data []byte) (*Manifest, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	var s stored
	err := json.Unmarshal(data, &s)
	switch {
	case s.Format > Format:
		return nil, fmt.Errorf("a manifest of format %d, %w", s.Format, ErrNewer)
	case err != nil:
		return nil, fmt.Errorf("not a manifest of repro: %w", err)
	case s.Format < 1 || s.Tasks == nil:
		return nil, errors.New("not a manifest of repro: it lacks a format or tasks")
	}
	named := Outputs{Files: s.Files}
	for _, t := range s.Tables {
		named.Tables = append(named.Tables, t.Object)
	}
	err = named.CheckNames()
	for i := range s.Tasks {
		task := &s.Tasks[i]
		task.Action.Code = s.Code[task.Action.Stage]
		err = errors.Join(err, task.CheckNames())
	}
	return &s.Manifest, err
}

var plainName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

// CheckName accepts a name for a table or a stage: one that is a file name on every system.
func CheckName(name string) error {
	if len(name) > 64 || !plainName.MatchString(name) {
		return fmt.Errorf("%q is not a name of at most 64 lower-case letters, digits and _, starting with a letter", name)
	}
	return nil
}

// CheckNames accepts tables with plain names, and files that are the report or lie under figures/ or logs/.
func (o Outputs) CheckNames() error {
	for _, t := range o.Tables {
		if err := CheckName(t.Name); err != nil {
			return fmt.Errorf("table %w", err)
		}
	}
	for _, f := range o.Files {
		top, rest, _ := strings.Cut(f.Name, "/")
		if f.Name != ReportName && (top != "figures" && top != LogsDir || !filepath.IsLocal(rest) || strings.ContainsAny(rest, `\:`)) {
			return fmt.Errorf("file %q is neither %s nor under figures/ or %s/", f.Name, ReportName, LogsDir)
		}
	}
	return nil
}

// LogsDir holds what users' stages printed, in a folder for each stage.
const LogsDir = "logs"

// ReportName is the page's name in an output folder.
const ReportName = "report.html"

// TablePath is a table's slash-separated path in an output folder, a golden set or an archive.
func TablePath(name string) string { return "tables/" + name + ".arrow" }

// Hashes has the hashes of the run's tables and files, by their Paths.
func (m *Manifest) Hashes() digest.Index {
	hashes := digest.Index{}
	for _, t := range m.Tables {
		hashes[TablePath(t.Name)] = t.Hash
	}
	for _, f := range m.Files {
		hashes[f.Name] = f.Hash
	}
	return hashes
}

// TableName undoes TablePath.
func TableName(path string) string {
	return strings.TrimSuffix(strings.TrimPrefix(path, "tables/"), ".arrow")
}
