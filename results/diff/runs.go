package diff

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/table"
	"example.org/repro/results/claim"
)

const extension = ".arrow"

// Run is one side of a comparison.
type Run struct {
	Name string
	// Manifest explains differences, and must agree with the files. It may be nil.
	Manifest *manifest.Manifest
	// Tables holds NAME.arrow for each table. Other files are ignored.
	Tables fs.FS
}

// Options adjusts a comparison. The zero value compares exactly.
type Options struct {
	Tolerances Tolerances
}

// Runs compares two runs. A table that is absent, damaged or at odds with its
// manifest is a difference. A duplicate key, a tolerance that names no column
// and a failure to read are errors.
func Runs(old, new Run, opts Options) (*Report, error) {
	sides := [2]*side{{Run: old}, {Run: new}}
	if err := both(func(i int) error { return sides[i].hashFiles() }); err != nil {
		return nil, err
	}
	names := tableNames(sides)
	if len(names) == 0 {
		return nil, fmt.Errorf("neither %s nor %s has any table", old.Name, new.Name)
	}
	if err := opts.Tolerances.check(names, sides); err != nil {
		return nil, err
	}
	r := &Report{Old: old.Name, New: new.Name, Outcome: Equal}
	for _, name := range names {
		t, err := r.compareFiles(name, sides, opts.Tolerances)
		if err != nil {
			return nil, err
		}
		r.Tables, r.Outcome = append(r.Tables, t), worse(r.Outcome, t.Outcome)
	}
	if old.Manifest != nil && new.Manifest != nil {
		r.explain(old.Manifest, new.Manifest)
	}
	return r, nil
}

func worse(a, b Outcome) Outcome {
	if a == Different || b == Equal {
		return a
	}
	return b
}

// both runs a step for the old side and the new at once.
func both(step func(i int) error) error {
	done := make(chan error)
	go func() { done <- step(1) }()
	oldErr, newErr := step(0), <-done
	if oldErr != nil {
		return oldErr
	}
	return newErr
}

// side is a run with the hashes of the files that it really has.
type side struct {
	Run
	hashes digest.Index
}

func (s *side) hashFiles() error {
	entries, err := fs.ReadDir(s.Tables, ".")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: %w", s.Name, err)
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		// macOS leaves hidden ._NAME files on foreign disks.
		return e.IsDir() || !strings.HasSuffix(e.Name(), extension) || strings.HasPrefix(e.Name(), ".")
	})
	hashes := make([]digest.Hash, len(entries))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, entry := range entries {
		group.Go(func() (err error) {
			hashes[i], err = hashFile(s.Tables, entry.Name())
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return fmt.Errorf("%s: %w", s.Name, err)
	}
	s.hashes = digest.Index{}
	for i, entry := range entries {
		s.hashes[strings.TrimSuffix(entry.Name(), extension)] = hashes[i]
	}
	return nil
}

func hashFile(files fs.FS, name string) (digest.Hash, error) {
	// Reading a pipe or a device might never end.
	if info, err := fs.Stat(files, name); err == nil && !info.Mode().IsRegular() {
		return digest.Hash{}, fmt.Errorf("%s is not a regular file", name)
	}
	return digest.OfFile(files.Open(name))
}

func (s *side) has(name string) bool {
	_, ok := s.hashes[name]
	return ok
}

func (s *side) read(name string) ([]byte, error) {
	data, err := fs.ReadFile(s.Tables, name+extension)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Name, err)
	}
	return data, nil
}

// disagreement says how a file and the manifest disagree, if they do.
func (s *side) disagreement(name string) string {
	if s.Manifest == nil {
		return ""
	}
	i := slices.IndexFunc(s.Manifest.Tables, func(t manifest.Table) bool { return t.Name == name })
	switch {
	case i < 0 && s.has(name):
		return fmt.Sprintf("%s has the file, but its manifest does not list it", s.Name)
	case i >= 0 && !s.has(name):
		return fmt.Sprintf("%s lacks the file, though its manifest lists it", s.Name)
	case i >= 0 && s.Manifest.Tables[i].Hash != s.hashes[name]:
		return fmt.Sprintf("the file in %s disagrees with its manifest, so it was changed after the run", s.Name)
	}
	return ""
}

// tableNames lists the tables in the order in which stages write them, and then any others.
func tableNames(sides [2]*side) []string {
	present, position := map[string]bool{}, map[string]int{}
	for _, s := range []*side{sides[1], sides[0]} {
		for name := range s.hashes {
			present[name] = true
		}
		if s.Manifest == nil {
			continue
		}
		for _, t := range s.Manifest.Tables {
			present[t.Name] = true
		}
		for _, task := range s.Manifest.Tasks {
			for _, t := range task.Tables {
				if position[t.Name] == 0 {
					position[t.Name] = len(position) + 1
				}
			}
		}
	}
	rank := func(name string) int {
		if position[name] == 0 {
			return len(position) + 1
		}
		return position[name]
	}
	names := slices.Sorted(maps.Keys(present))
	slices.SortStableFunc(names, func(a, b string) int { return rank(a) - rank(b) })
	return names
}

func (r *Report) compareFiles(name string, sides [2]*side, tolerances Tolerances) (Table, error) {
	t := Table{Name: name}
	for i, s := range sides {
		if problem := s.disagreement(name); problem != "" {
			t.Problems = append(t.Problems, problem)
		} else if other := sides[1-i]; !s.has(name) && other.has(name) {
			t.Problems = append(t.Problems, "only in "+other.Name)
		}
	}
	if sides[0].has(name) && sides[1].has(name) && sides[0].hashes[name] != sides[1].hashes[name] {
		tables, err := t.parse(sides)
		if err != nil {
			return t, err
		}
		if tables[0] != nil && tables[1] != nil {
			_, err := t.compare(tables[0], tables[1], [2]string{sides[0].Name, sides[1].Name}, tolerances)
			if err != nil {
				return t, fmt.Errorf("table %s in %w", name, err)
			}
			if name == claim.Claims.Name() {
				r.Claims, r.ClaimsCompared = changedClaims(tables[0], tables[1])
			}
		}
	}
	t.Outcome = t.outcome()
	r.ClaimsCompared = r.ClaimsCompared || name == claim.Claims.Name() && t.Outcome == Equal
	return t, nil
}

// parse gives nil for a damaged file, and notes the problem.
func (t *Table) parse(sides [2]*side) (tables [2]*table.Table, err error) {
	var damage [2]error
	err = both(func(i int) error {
		data, err := sides[i].read(t.Name)
		if err == nil {
			tables[i], damage[i] = table.Parse(data)
		}
		return err
	})
	for i, cause := range damage {
		if cause != nil {
			t.Problems = append(t.Problems, fmt.Sprintf("the file in %s cannot be parsed: %v", sides[i].Name, cause))
		}
	}
	return tables, err
}

func (t *Table) outcome() Outcome {
	switch {
	case len(t.Problems)+len(t.Schema)+t.Added.Count+t.Removed.Count > 0,
		slices.ContainsFunc(t.Columns, func(c Column) bool { return c.Changed > 0 }):
		return Different
	case len(t.Columns) > 0:
		return WithinTolerance
	}
	return Equal
}
