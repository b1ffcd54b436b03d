package ci

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestEditsRerunWhatTheyReach edits a copy of the source, one change after another, and rebuilds.
func TestEditsRerunWhatTheyReach(t *testing.T) {
	t.Parallel()
	source := t.TempDir()
	for _, dir := range []string{"cli", "golden", "pipeline", "results", "simkernel", "stages", "study"} {
		must(t, os.CopyFS(filepath.Join(source, dir), os.DirFS(filepath.Join(checkout, dir))))
	}
	for _, name := range []string{"go.mod", "go.sum", "main.go"} {
		data, err := os.ReadFile(filepath.Join(checkout, name))
		must(t, err)
		must(t, os.WriteFile(filepath.Join(source, name), data, 0o644))
	}
	edit := func(name, old, replacement string) {
		t.Helper()
		data, err := os.ReadFile(filepath.Join(source, name))
		must(t, err)
		if !bytes.Contains(data, []byte(old)) {
			t.Fatalf("%s no longer contains %q", name, old)
		}
		must(t, os.WriteFile(filepath.Join(source, name), bytes.Replace(data, []byte(old), []byte(replacement), 1), 0o644))
	}
	p := newProject(t)
	p.run(0, "golden", "update")
	rebuild := func() {
		t.Helper()
		generate := exec.Command("go", "generate", "./simkernel")
		generate.Dir, generate.Stderr = source, os.Stderr
		must(t, generate.Run())
		var err error
		p.binary, err = build(source, "edited")
		must(t, err)
	}
	expect := func(change string, want ...string) {
		t.Helper()
		if got := p.ran(); !slices.Equal(got, want) {
			t.Errorf("%s reran %v, want %v", change, got, want)
		}
	}

	edit("simkernel/erp/train.go", "\nfunc ", "\n// A comment.\n\n\nfunc ")
	edit("stages/n400/train/train.go", "\nfunc ", "\n/* Another. */ func ")
	rebuild()
	expect("a comment")

	edit("results/figure/colour.go", "0x0072b2", "0x0072b3")
	rebuild()
	expect("a figure's colour", "report")

	edit("simkernel/art/solver.go", "\nfunc ", "\nconst edited = true\n\nfunc ")
	rebuild()
	if status := p.run(0, "status"); !strings.Contains(status, "artphone: code: simkernel/art changed") {
		t.Errorf("status does not name the solver:\n%s", status)
	}
	expect("the ARTphone solver", "artphone", "partition")
	p.run(0, "check")

	edit("simkernel/gen/erp.go", "k.Const(2 / ln2)", "k.Const(2.001 / ln2)")
	rebuild()
	expect("the sigmoid", "pretrain", "train", "pairs", "bins", "claims", "report")
	if headline, _, _ := strings.Cut(p.run(1, "check"), "\n"); !strings.Contains(headline, "pretrain") || !strings.Contains(headline, "simkernel/erp") {
		t.Errorf("check does not blame the changed constant: %s", headline)
	}
}
