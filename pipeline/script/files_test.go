package script

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"

	"example.org/repro/pipeline/manifest"
)

const emptyRun = `{"format": 1, "instances": [], "files": [{"name": "report.html"}]}`

func zipped(t *testing.T, names ...string) string {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for _, name := range names {
		if _, err := w.Create(name); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestWildcardsPassOverWhatReproWrote(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "a.py", "", "manifest.json", emptyRun, "report.html", "",
		"old/run/manifest.json", emptyRun, "old/run/tables/t.arrow", "", "store/repro-cache-format", "1", "store/objects/ab", "",
		"sent.bak", zipped(t, "manifest.json", "SHA256SUMS", "project/repro.toml"),
		"stimuli.zip", zipped(t, "manifest.json"), "out/manifest.json", `{"name": "mine"}`)
	for pattern, want := range map[string]string{
		".":                "a.py out/manifest.json stimuli.zip",
		"**/*.{json,bak}":  "out/manifest.json",
		"sent.bak":         "sent.bak",
		"old/run":          "old/run/manifest.json old/run/tables/t.arrow",
		"old/run/tables/*": "old/run/tables/t.arrow",
	} {
		scripts, err := Expand([]manifest.Script{{Dir: dir, Files: []string{pattern}}})
		if err != nil || strings.Join(scripts[0].Files, " ") != want {
			t.Errorf("%s gives %v, %v; want %s", pattern, scripts, err, want)
		}
	}
}

func TestFilesMustFitInMemory(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "a", "123456", "b", "123456")
	scripts := []manifest.Script{{Dir: dir, Files: []string{"a"}}, {Name: "s", Dir: dir, Files: []string{"*"}}}
	if _, err := expand(scripts, 12); err != nil {
		t.Error(err)
	}
	if _, err := expand(scripts, 11); err == nil || !strings.Contains(err.Error(), "stage s: files: the stages' files come to 12 B") {
		t.Errorf("got %v", err)
	}
}
