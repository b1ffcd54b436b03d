package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/table"
)

// Problem is a file that is not as the run left it.
type Problem struct {
	File    string `json:"file"`
	Problem string `json:"problem"`
}

// Verify checks every file against SHA256SUMS and the manifest, and that every table can be read. It gives the number
// of files that it looked for.
func (a *Archive) Verify() (files int, problems []Problem) {
	note := func(name string, err error) {
		if errors.Is(err, fs.ErrNotExist) {
			err = errors.New("it is missing")
		}
		if err != nil {
			problems = append(problems, Problem{name, err.Error()})
		}
	}
	sums, err := readSums(a.Files)
	if note(sumsName, err); err != nil {
		return 1, problems
	}
	m, recorded := a.Manifest, a.Manifest.Hashes()
	names := slices.Concat(slices.Collect(maps.Keys(sums)), m.Paths())
	note(".", fs.WalkDir(a.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && name != sumsName {
			names = append(names, name)
		}
		return err
	}))
	slices.Sort(names)
	names = slices.Compact(names)
	for _, name := range names {
		note(name, a.verifyFile(name, sums, recorded))
	}
	inputs := Inputs(a.Files)
	for _, path := range slices.Sorted(maps.Keys(m.Request.Inputs)) {
		if inputs[m.Request.Inputs[path]] == "" {
			note(path, errors.New("the run read this file, but the archive lacks it"))
		}
	}
	if identified := *m; m.ID != "" && (identified.Identify() != nil || identified.ID != m.ID) {
		note(manifest.FileName, fmt.Errorf("its settings and results are not those of run %s", m.ID))
	}
	return len(names) + 1, problems
}

func (a *Archive) verifyFile(name string, sums, recorded digest.Index) error {
	data, err := fs.ReadFile(a.Files, name)
	if err != nil {
		return err
	}
	listed, isListed := sums[name]
	written, isResult := recorded[name]
	switch hash := digest.Of(data); {
	case !isListed:
		return errors.New("it was added after the export")
	case hash != listed || isResult && hash != written:
		return errors.New("it was changed after the export")
	case strings.HasPrefix(name, "tables/"):
		_, err = table.Parse(data)
	}
	return err
}
