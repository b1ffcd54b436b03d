package archive

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/table"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const valuesPath = "tables/values.arrow"

// run has a table with these bytes, a report, and input files whose contents are their paths.
func run(t *testing.T, values []byte, inputs ...string) Contents {
	object := func(name string, data []byte) manifest.Object {
		return manifest.Object{Name: name, Hash: digest.Of(data), Size: int64(len(data))}
	}
	m := &manifest.Manifest{
		Request: manifest.Request{Seeds: []int32{1}, Inputs: digest.Index{}}, Tasks: []manifest.TaskEntry{},
		Tables: []manifest.Table{{Object: object("values", values)}}, Files: []manifest.Object{object(manifest.ReportName, []byte("page"))},
	}
	for _, path := range inputs {
		m.Request.Inputs[path] = digest.Of([]byte(path))
	}
	check(t, m.Identify())
	return Contents{
		Manifest: m, Files: fstest.MapFS{valuesPath: {Data: values}, manifest.ReportName: {Data: []byte("page")}},
		Input:  func(path string) ([]byte, error) { return []byte(path), nil },
		Config: func(map[string]string) []byte { return []byte("seeds = 1\n") },
	}
}

func someTable(t *testing.T) []byte {
	type row struct {
		Seed int32 `col:"seed,key"`
	}
	data, err := table.Declare[row]("values", "").Encode([]row{{1}})
	check(t, err)
	return data
}

func export(t *testing.T, c Contents) *Archive {
	file := filepath.Join(t.TempDir(), "run.zip")
	check(t, Write(file, c, false))
	a, err := Open(file)
	check(t, err)
	t.Cleanup(a.Close)
	return a
}

func unpack(t *testing.T, a *Archive) map[string][]byte {
	files := map[string][]byte{}
	check(t, fs.WalkDir(a.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name], err = fs.ReadFile(a.Files, name)
		}
		return err
	}))
	return files
}

// pack writes a zip file as another program might, with extra entries that have no contents.
func pack(t *testing.T, prefix string, files map[string][]byte, extra ...*zip.FileHeader) string {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for name, data := range files {
		entry, err := w.Create(prefix + name)
		check(t, err)
		_, err = entry.Write(data)
		check(t, err)
	}
	for _, header := range extra {
		_, err := w.CreateRaw(header)
		check(t, err)
	}
	check(t, w.Close())
	file := filepath.Join(t.TempDir(), "repacked.zip")
	check(t, os.WriteFile(file, packed.Bytes(), 0o666))
	return file
}

func TestInputsFromAnywhereStayInside(t *testing.T) {
	paths := []string{"words.txt", "lists/words.txt", "../words.txt", "/home/a/words.txt", "C:/a/words.txt", "a\nb", "repro.toml"}
	a := export(t, run(t, someTable(t), paths...))
	if _, problems := a.Verify(); len(problems) > 0 {
		t.Fatal(problems)
	}
	for _, path := range paths {
		if data, err := fs.ReadFile(a.Files, Inputs(a.Files)[digest.Of([]byte(path))]); string(data) != path {
			t.Errorf("%q came back as %q, %v", path, data, err)
		}
	}
}

func TestVerifyNamesWhatChanged(t *testing.T) {
	sound := unpack(t, export(t, run(t, someTable(t), "words.txt")))
	// A careful editor also brings the list of hashes up to date.
	relist := func(files map[string][]byte, name string, data []byte) {
		files[sumsName] = bytes.Replace(files[sumsName], []byte(digest.Of(files[name]).String()), []byte(digest.Of(data).String()), 1)
		files[name] = data
	}
	for want, edit := range map[string]func(map[string][]byte){
		"[]":                                   func(map[string][]byte) {},
		"[{report.html it was changed":         func(f map[string][]byte) { f["report.html"] = nil },
		"[{project/repro.toml it was changed":  func(f map[string][]byte) { f["project/repro.toml"] = nil },
		"[{tables/values.arrow it is missing":  func(f map[string][]byte) { delete(f, valuesPath) },
		"[{SHA256SUMS it is missing":           func(f map[string][]byte) { delete(f, sumsName) },
		"[{tables/more.arrow it was added":     func(f map[string][]byte) { f["tables/more.arrow"] = f[valuesPath] },
		"[{tables/values.arrow it was changed": func(f map[string][]byte) { relist(f, valuesPath, []byte("other")) },
		"[{words.txt the run read this file":   func(f map[string][]byte) { relist(f, "project/words.txt", []byte("other")) },
		"[{manifest.json its settings": func(f map[string][]byte) {
			relist(f, "manifest.json", bytes.Replace(f["manifest.json"], []byte(`"seeds": [`), []byte(`"seeds": [2,`), 1))
		},
	} {
		for _, prefix := range []string{"", "run/"} {
			files := maps.Clone(sound)
			edit(files)
			a, err := Open(pack(t, prefix, files))
			check(t, err)
			if _, problems := a.Verify(); len(problems) > 1 || !strings.HasPrefix(fmt.Sprint(problems), want) {
				t.Errorf("problems %v, want %s", problems, want)
			}
			a.Close()
		}
	}
}

func TestVerifyReadsTables(t *testing.T) {
	if _, problems := export(t, run(t, []byte("no table"))).Verify(); len(problems) != 1 || problems[0].File != valuesPath {
		t.Errorf("problems %v", problems)
	}
}

func TestUnsafeArchivesAreRefused(t *testing.T) {
	sound := unpack(t, export(t, run(t, someTable(t))))
	link := &zip.FileHeader{Name: "project/link"}
	link.SetMode(fs.ModeSymlink)
	named := func(name string) []*zip.FileHeader { return []*zip.FileHeader{{Name: name}} }
	for _, test := range []struct {
		extra []*zip.FileHeader
		want  string
	}{
		{named("../a"), "lead out"},
		{named("tables/../../a"), "lead out"},
		{named("/a"), "lead out"},
		{named(`..\a`), "lead out"},
		{named("C:a"), "lead out"},
		{named(valuesPath), "twice"},
		{[]*zip.FileHeader{link}, "not a plain file"},
		{[]*zip.FileHeader{{Name: "a", UncompressedSize64: 1 << 63}, {Name: "b", UncompressedSize64: 1 << 63}}, "unpack to more"},
		{[]*zip.FileHeader{{Name: "a", UncompressedSize64: 200 << 20}, {Name: "b", UncompressedSize64: 200 << 20}}, "unpack to more"},
	} {
		if _, err := Open(pack(t, "", sound, test.extra...)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: %v, want %q", test.extra[0].Name, err, test.want)
		}
	}
}

func TestWriteIsRepeatableAndLosesNothing(t *testing.T) {
	dir, c := t.TempDir(), run(t, someTable(t), "a", "b", "c")
	write := func(name string, c Contents, force bool) ([]byte, error) {
		err := Write(filepath.Join(dir, name), c, force)
		data, _ := os.ReadFile(filepath.Join(dir, name))
		return data, err
	}
	first, err := write("a.zip", c, false)
	check(t, err)
	for _, name := range []string{"a.zip", "b.zip"} {
		if data, err := write(name, c, false); err != nil || !bytes.Equal(data, first) {
			t.Errorf("%s differs from the first export: %v", name, err)
		}
	}
	other := run(t, someTable(t))
	if data, err := write("a.zip", other, false); err == nil || !bytes.Equal(data, first) {
		t.Errorf("another run replaced it: %v", err)
	}
	other.Files.(fstest.MapFS)[valuesPath].Data = []byte("edited")
	if data, err := write("a.zip", other, true); err == nil || !bytes.Equal(data, first) {
		t.Errorf("an edited table was exported: %v", err)
	}
	if names, _ := fs.Glob(os.DirFS(dir), "*"); !slices.Equal(names, []string{"a.zip", "b.zip"}) {
		t.Errorf("left %q", names)
	}
}

func TestSoftwareIsListedForInstallers(t *testing.T) {
	c := run(t, someTable(t))
	c.Manifest.Software = map[string][]string{
		"peaks":  {"Python: cpython 3.12.1", "pip: numpy==2.0", "local: lab==1.0", "pip: pandas==2.2", "conda: zlib=1.3=h0"},
		"slopes": {"renv: arrow@15.0"},
	}
	a := export(t, c)
	files := unpack(t, a)
	for name, want := range map[string]string{
		"peaks/versions.txt": "Python: cpython 3.12.1\nlocal: lab==1.0\n", "peaks/requirements.txt": "numpy==2.0\npandas==2.2\n",
		"peaks/conda.txt": "zlib=1.3=h0\n", "slopes/r-packages.txt": "arrow@15.0\n",
	} {
		if got := string(files["software/"+name]); got != want {
			t.Errorf("%s has %q, want %q", name, got, want)
		}
	}
	if _, problems := a.Verify(); len(problems) > 0 {
		t.Error(problems)
	}
}
