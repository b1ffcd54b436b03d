package folder

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
	must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
}

func read(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	must(t, err)
	return string(data)
}

// filesOf reads the files whose names have the prefix.
func filesOf(t *testing.T, dir, prefix string) map[string]string {
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.HasPrefix(name, prefix) {
			files[name] = read(t, dir, name)
		}
		return err
	}))
	return files
}

func expectKept(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	if got := filesOf(t, dir, keptDir); !maps.Equal(got, want) {
		t.Errorf("kept %q, want %q", got, want)
	}
}

func TestEveryEditSurvives(t *testing.T) {
	dir := t.TempDir()
	told := map[string]string{}
	publish := func(name string, tables ...string) {
		must(t, Publish(dir, Publication{Fill: fill(name, tables...), Kept: func(name, to string) { told[to] = name }}))
		expectRun(t, dir, name, tables...)
	}
	publish("first", "a", "dropped", "folder", "plain")
	write(t, dir, "tables/a.arrow", "one")
	write(t, dir, "tables/dropped.arrow", "two")
	must(t, os.Remove(dir+"/tables/folder.arrow"))
	write(t, dir, "tables/folder.arrow/part", "three")
	publish("second", "a", "folder", "plain")
	write(t, dir, "tables/a.arrow", "four")
	write(t, dir, "manifest.json", "five")
	publish("third", "a", "plain")
	expectKept(t, dir, map[string]string{
		"kept/tables/a.arrow": "one", "kept/tables/dropped.arrow": "two", "kept/tables/folder.arrow/part": "three",
		"kept-2/tables/a.arrow": "four", "kept/manifest.json": "five",
	})
	if len(told) != 5 || told["kept-2/tables/a.arrow"] != "tables/a.arrow" {
		t.Errorf("told of %q", told)
	}
}

func TestACopiedManifestClaimsOnlyItsOwnBytes(t *testing.T) {
	source, dir := t.TempDir(), t.TempDir()
	must(t, Publish(source, Publication{Fill: fill("old", "a", "b")}))
	copied := read(t, source, "manifest.json")
	write(t, dir, "manifest.json", copied)
	write(t, dir, "tables/a.arrow", "mine")
	write(t, dir, "tables/b.arrow", "old")
	write(t, dir, "kept", "a file in the way")
	must(t, Publish(dir, Publication{Fill: fill("new", "a", "b")}))
	expectRun(t, dir, "new", "a", "b")
	expectKept(t, dir, map[string]string{"kept": "a file in the way", "kept-2/tables/a.arrow": "mine", "kept-2/manifest.json": copied})
}

func TestALedgerOfNamesLeavesTheHashesToTheManifest(t *testing.T) {
	for _, seeds := range []string{`"seeds": null`, `"seeds": []`} {
		dir := t.TempDir()
		must(t, Publish(dir, Publication{Fill: fill("old", "a", "b")}))
		write(t, dir, ledgerFile, `{"files":["manifest.json","tables/a.arrow","tables/b.arrow"]}`)
		write(t, dir, "tables/a.arrow", "mine")
		want := map[string]string{"kept/tables/a.arrow": "mine"}
		written := read(t, dir, "manifest.json")
		if edited := strings.Replace(written, `"seeds": null`, seeds, 1); edited != written {
			write(t, dir, "manifest.json", edited)
			want["kept/manifest.json"] = edited
		}
		must(t, Publish(dir, Publication{Fill: fill("new", "a", "b")}))
		expectKept(t, dir, want)
	}
}

func TestWhatGitDoesToAGoldenSetIsNoEdit(t *testing.T) {
	set := func(name string) string {
		dir := t.TempDir()
		must(t, Publish(dir, Publication{Golden: true, Fill: fillAs(nil, name, "a", "b", "c")}))
		return dir
	}
	ours, theirs := read(t, set("ours"), "manifest.json"), read(t, set("theirs"), "manifest.json")
	annotated := strings.Replace(theirs, "{", `{"note": "mine",`, 1)
	for _, pulled := range []string{
		theirs, strings.ReplaceAll(theirs, "\n", "\r\n"), annotated,
		"{\n<<<<<<< HEAD" + ours[1:] + "=======" + theirs[1:] + ">>>>>>> theirs\n",
	} {
		dir := set("ours")
		write(t, dir, "manifest.json", pulled)
		write(t, dir, "tables/a.arrow", "theirs")
		write(t, dir, "tables/c.arrow", "mine")
		must(t, Publish(dir, Publication{Golden: true, Fill: fillAs(nil, "new", "a", "c")}))
		expectRun(t, dir, "new", "a", "c")
		want := map[string]string{"kept/tables/c.arrow": "mine"}
		if pulled == annotated {
			want["kept/manifest.json"] = annotated
		}
		expectKept(t, dir, want)
	}
}
