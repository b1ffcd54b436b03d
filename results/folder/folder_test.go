package folder

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/gofrs/flock"

	"example.org/repro/pipeline/manifest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fill writes a run whose tables all hold its name.
func fill(name string, tables ...string) func(*Staging) error {
	return fillAs(&manifest.Provenance{}, name, tables...)
}

// fillAs writes a golden set if the provenance is nil.
func fillAs(provenance *manifest.Provenance, name string, tables ...string) func(*Staging) error {
	return func(s *Staging) error {
		m := &manifest.Manifest{Request: manifest.Request{Stages: []string{name}}, Tasks: []manifest.TaskEntry{}, Provenance: provenance}
		for _, table := range tables {
			file, err := s.WriteFile(manifest.TablePath(table), []byte(name))
			if err != nil {
				return err
			}
			file.Name = table
			m.Tables = append(m.Tables, manifest.Table{Object: file})
		}
		if provenance != nil {
			if err := m.Identify(); err != nil {
				return err
			}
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
	got, want := map[string]string{"": view.Manifest.Request.Stages[0]}, map[string]string{"": id}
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

// failRenames makes each rename give what fail says of its number, counting from 0, until the returned function is called.
func failRenames(t *testing.T, fail func(n int) error) (mend func()) {
	n := -1
	rename = func(root *os.Root, from, to string) error {
		n++
		if err := fail(n); err != nil {
			return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
		}
		return root.Rename(from, to)
	}
	mend = func() { rename = (*os.Root).Rename }
	t.Cleanup(mend)
	return mend
}

// The user edits one file before the writer dies, and another after.
func TestAReaderCompletesACommitThatWasCutShort(t *testing.T) {
	for done := 1; ; done++ {
		dir := t.TempDir()
		must(t, Publish(dir, Publication{Fill: fill("old", "a", "b", "d", "z")}))
		write(t, dir, "tables/d.arrow", "before")
		mend := failRenames(t, func(n int) error {
			if n >= done {
				return errors.New("killed")
			}
			return nil
		})
		if Publish(dir, Publication{Fill: fill("new", "a", "c", "d", "z")}) == nil {
			return
		}
		mend()
		want := map[string]string{"kept/tables/d.arrow": "before"}
		if read(t, dir, "tables/z.arrow") == "old" {
			write(t, dir, "tables/z.arrow", "after")
			want["kept/tables/z.arrow"] = "after"
		}
		expectRun(t, dir, "new", "a", "c", "d", "z")
		expectKept(t, dir, want)
	}
}

func TestAFileInUseIsWaitedFor(t *testing.T) {
	dir := t.TempDir()
	must(t, Publish(dir, Publication{Fill: fill("old", "a")}))
	failRenames(t, func(n int) error {
		if n%3 < 2 {
			return syscall.EBUSY
		}
		return nil
	})
	must(t, Publish(dir, Publication{Fill: fill("new", "a")}))
	expectRun(t, dir, "new", "a")
}

func TestAFileSystemWithoutLocksIsWritten(t *testing.T) {
	t.Cleanup(func() { takeLock = (*flock.Flock).Lock })
	const kernelENOTSUPP = syscall.Errno(524)
	for _, refusal := range []error{syscall.ENOLCK, kernelENOTSUPP, syscall.ENOSYS, syscall.EOPNOTSUPP, syscall.EINVAL} {
		dir := t.TempDir()
		takeLock = func(*flock.Flock) error { return refusal }
		must(t, Publish(dir, Publication{Fill: fill("new", "a")}))
		expectRun(t, dir, "new", "a")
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
