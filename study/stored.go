package study

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.org/repro/golden"
	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/suggest"
	"example.org/repro/results/archive"
	"example.org/repro/results/diff"
	"example.org/repro/results/folder"
)

// GoldenName refers to the golden set wherever a run can be named.
const GoldenName = "golden"

// Stored is a run that was made before. It must be closed.
type Stored struct {
	Name     string
	Manifest *manifest.Manifest

	// files has the run's folder; it is nil until needed for a run that only the cache holds.
	files fs.FS
	close func()
	// archived marks an archive, and inputs names the input files among files.
	archived bool
	inputs   map[digest.Hash]string
}

// Close releases the run's folder.
func (s *Stored) Close() {
	if s.close != nil {
		s.close()
	}
	s.close = nil
}

// Open finds a run by what a user calls it: "golden", an output folder, a manifest, an archive, or the start of a
// run's id. The empty name is the last run.
func (w *Workspace) Open(name string) (*Stored, error) {
	if name == "" {
		last, err := OpenFolder(w.Out)
		if errors.Is(err, folder.ErrNoRun) {
			err = fmt.Errorf("%w; make one with `repro all`, or name its folder with --out", err)
		}
		return last, err
	}
	if name == GoldenName {
		return w.openGolden()
	}
	switch info, err := os.Stat(name); {
	case err != nil:
	case info.IsDir():
		return OpenFolder(name)
	case archive.Named(name):
		return openArchive(name)
	case filepath.Base(name) == manifest.FileName && hasTables(filepath.Dir(name)):
		return OpenFolder(filepath.Dir(name))
	default:
		return openManifest(name)
	}
	id, err := w.Cache.FindRun(name)
	if err != nil {
		return nil, err
	}
	if id == "" {
		return nil, fmt.Errorf("%q is not a folder, a manifest, an archive, %q, or the id of a run that `repro runs` lists", name, GoldenName)
	}
	m, err := w.Cache.Run(id)
	return &Stored{Name: "run " + id, Manifest: m}, err
}

// Reopen gives the run that Publish just wrote: from the output folder, unless another process has replaced it there.
func (w *Workspace) Reopen(m *manifest.Manifest) *Stored {
	if last, err := OpenFolder(w.Out); err == nil {
		if last.Manifest.ID == m.ID {
			return last
		}
		last.Close()
	}
	return &Stored{Name: "run " + m.ID, Manifest: m}
}

func hasTables(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "tables"))
	return err == nil
}

// Nothing is a run without tables, for a first run to be compared with.
func Nothing(name string) *Stored { return &Stored{Name: name, Manifest: &manifest.Manifest{}} }

// OpenFolder opens an output folder or a golden set.
func OpenFolder(dir string) (*Stored, error) {
	view, err := folder.Open(dir)
	if err != nil {
		return nil, err
	}
	return &Stored{Name: dir, Manifest: view.Manifest, files: view.Files, close: view.Close}, nil
}

func openArchive(path string) (*Stored, error) {
	a, err := archive.Open(path)
	if err != nil {
		return nil, err
	}
	return &Stored{Name: path, Manifest: a.Manifest, files: a.Files, close: a.Close, archived: true}, nil
}

func openManifest(path string) (*Stored, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	m, err := manifest.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &Stored{Name: path, Manifest: m}, nil
}

// GoldenDir is the folder that an update writes.
func (w *Workspace) GoldenDir() string {
	if w.Golden != "" {
		return w.Golden
	}
	return golden.DefaultDir
}

func (w *Workspace) openGolden() (*Stored, error) {
	if w.Golden == "" && !golden.Present(golden.DefaultDir) {
		m, err := folder.ReadManifest(golden.BuiltIn)
		return &Stored{Name: "the built-in golden set", Manifest: m, files: golden.BuiltIn}, err
	}
	if archive.Named(w.Golden) && !golden.Present(w.Golden) {
		return openArchive(w.Golden)
	}
	set, err := OpenFolder(w.GoldenDir())
	if errors.Is(err, folder.ErrNoRun) {
		err = fmt.Errorf("%s has no %s, so it holds no golden set; make one with `repro golden update`", w.GoldenDir(), manifest.FileName)
	}
	return set, err
}

// Files gives a run's folder. For a run that only the cache holds, its tables are merged into a temporary one.
func (w *Workspace) Files(s *Stored) (fs.FS, error) {
	if s.files != nil {
		return s.files, nil
	}
	dir, err := os.MkdirTemp("", "repro-run-")
	if err != nil {
		return nil, err
	}
	s.close = func() { _ = os.RemoveAll(dir) }
	if err := os.Mkdir(filepath.Join(dir, "tables"), 0o777); err != nil {
		return nil, err
	}
	for _, t := range s.Manifest.Tables {
		file, err := os.Create(filepath.Join(dir, manifest.TablePath(t.Name)))
		if err != nil {
			return nil, err
		}
		buffered := bufio.NewWriter(file)
		_, err = w.merge(buffered, t)
		if err = errors.Join(err, buffered.Flush(), file.Close()); err != nil {
			return nil, fmt.Errorf("%s: %w; `repro all --from` makes a run again", s.Name, err)
		}
	}
	s.files = os.DirFS(dir)
	return s.files, nil
}

// Side makes a run one side of a comparison.
func (w *Workspace) Side(s *Stored) (diff.Run, error) {
	files, err := w.Files(s)
	if err != nil {
		return diff.Run{}, err
	}
	tables, err := fs.Sub(files, "tables")
	if s.Manifest.Provenance != nil {
		tables = listedTables{tables, s.Manifest}
	}
	return diff.Run{Name: s.Name, Manifest: s.Manifest, Tables: tables}, err
}

// listedTables hides the files that a user has put among an output folder's tables.
type listedTables struct {
	fs.FS
	manifest *manifest.Manifest
}

func (l listedTables) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(l.FS, name)
	paths := l.manifest.Paths()
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return !slices.Contains(paths, "tables/"+e.Name()) }), err
}

// Table reads one of a run's tables, checked against its manifest.
func (w *Workspace) Table(s *Stored, name string) ([]byte, error) {
	var names []string
	for _, t := range s.Manifest.Tables {
		names = append(names, t.Name)
	}
	i := slices.Index(names, name)
	switch {
	case i < 0:
		return nil, fmt.Errorf("%s: %w", s.Name, suggest.Unknown("table", name, names))
	case s.files == nil:
		return w.Merged(s.Manifest, name)
	}
	data, err := fs.ReadFile(s.files, manifest.TablePath(name))
	if err == nil && digest.Of(data) != s.Manifest.Tables[i].Hash {
		err = fmt.Errorf("%s is not the file that the run wrote; running it again restores it", manifest.TablePath(name))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Name, err)
	}
	return data, nil
}
