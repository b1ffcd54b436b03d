package folder

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"strings"
	"testing"

	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fill writes a run whose tables all hold its id.
func fill(id string, tables ...string) func(*Staging) error {
	return func(s *Staging) error {
		m := &manifest.Manifest{ID: id, Tasks: []manifest.TaskEntry{}, Provenance: &manifest.Provenance{}}
		for _, name := range tables {
			if _, err := s.WriteFile(manifest.TablePath(name), []byte(id)); err != nil {
				return err
			}
			m.Tables = append(m.Tables, manifest.Table{Object: manifest.Object{Name: name}})
		}
		encoded, err := m.Encode()
		if err == nil {
			_, err = s.WriteFile(manifest.FileName, encoded)
		}
		return err
	}
}

func expectRun(t *testing.T, dir, id string, tables ...string) {
	t.Helper()
	view, err := Open(dir)
	must(t, err)
	defer view.Close()
	got, want := map[string]string{"": view.Manifest.ID}, map[string]string{"": id}
	files, err := fs.Glob(view.Files, "tables/*")
	must(t, err)
	for _, file := range files {
		data, err := fs.ReadFile(view.Files, file)
		must(t, err)
		got[manifest.TableName(file)] = string(data)
	}
	for _, name := range tables {
		want[name] = id
	}
	if !maps.Equal(got, want) {
		t.Errorf("the folder holds %v, want %v", got, want)
	}
}

func TestAFailedWriterLeavesTheOldRun(t *testing.T) {
	dir := t.TempDir()
	must(t, Publish(dir, Publication{Fill: fill("old", "a", "b")}))
	full := errors.New("disk full")
	err := Publish(dir, Publication{Fill: func(s *Staging) error { return errors.Join(fill("new", "a")(s), full) }})
	if !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
	expectRun(t, dir, "old", "a", "b")
}

func TestAReaderCompletesACommitThatWasCutShort(t *testing.T) {
	moves := []string{"tables/a.arrow", "tables/c.arrow", manifest.FileName}
	for done := range len(moves) + 1 {
		dir := t.TempDir()
		must(t, Publish(dir, Publication{Fill: fill("old", "a", "b")}))
		must(t, withLock(dir, func(root *os.Root) error {
			owned, err := ownedFiles(root, false)
			staging := &Staging{root: root, hashes: digest.Index{}}
			err = errors.Join(err, fill("new", "a", "c")(staging), staging.commit(owned))
			for _, name := range moves[:done] {
				err = errors.Join(err, root.Rename(path.Join(stagingDir, name), name))
			}
			return err
		}))
		expectRun(t, dir, "new", "a", "c")
	}
}

func TestAUsersFileIsNeverReplaced(t *testing.T) {
	dir := t.TempDir()
	must(t, Publish(dir, Publication{Fill: fill("old", "a")}))
	must(t, os.WriteFile(dir+"/tables/b.arrow", []byte("old"), 0o666))
	if err := Publish(dir, Publication{Fill: fill("new", "a", "b")}); err == nil || !strings.Contains(err.Error(), "tables/b.arrow") {
		t.Errorf("got %v", err)
	}
	expectRun(t, dir, "old", "a", "b")
}

func TestFoldersGoWithTheirLastFile(t *testing.T) {
	dir := t.TempDir()
	must(t, Publish(dir, Publication{Fill: func(s *Staging) error {
		_, errGone := s.WriteFile("figures/peaks/rate=1/a.png", nil)
		_, errShared := s.WriteFile("figures/peaks/rate=2/a.png", nil)
		return errors.Join(errGone, errShared, fill("old", "a")(s))
	}}))
	must(t, os.WriteFile(dir+"/figures/peaks/rate=2/notes.txt", nil, 0o666))
	must(t, Publish(dir, Publication{Fill: fill("new", "b")}))
	expectRun(t, dir, "new", "b")
	if left, _ := fs.Glob(os.DirFS(dir), "figures/peaks/*"); strings.Join(left, " ") != "figures/peaks/rate=2" {
		t.Errorf("%q are left", left)
	}
}

func TestALinkOutOfTheFolderIsNamed(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Symlink(t.TempDir(), dir+"/tables"))
	if err := Publish(dir, Publication{Fill: fill("new", "a")}); err == nil || !strings.Contains(err.Error(), "tables is a link") {
		t.Errorf("got %v", err)
	}
}
