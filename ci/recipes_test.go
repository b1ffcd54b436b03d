package ci

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestAModelOfOnesOwn builds examples/go as the module of its own that it is.
func TestAModelOfOnesOwn(t *testing.T) {
	t.Parallel()
	source := sourceCopy{t, t.TempDir()}
	must(t, os.CopyFS(source.dir, os.DirFS(filepath.Join(checkout, "examples", "go"))))
	ours, err := filepath.Abs(checkout)
	must(t, err)
	source.edit("go.mod", "../..", ours)
	source.write("go.sum", read(t, "go.sum"))
	source.goCommand("mod", "tidy")
	p := &project{t, t.TempDir(), source.build("walk")}

	if out := p.run(0, "all", "--seeds", "1-3"); !regexp.MustCompile(`walk.trade_off +held in 3 of 3`).MatchString(out) {
		t.Errorf("the claim is not judged:\n%s", out)
	}
	page, err := os.ReadFile(p.path("out", "report.html"))
	must(t, err)
	if !strings.Contains(string(page), "figure-walk_accuracy") || strings.Contains(string(page), "N400") {
		t.Error("the report is not that of the model alone")
	}
	p.run(0, "golden", "update")
	if ran := p.ran(); ran != nil {
		t.Errorf("a repeated run ran %v", ran)
	}
	source.edit("walk.go", "0.5+p.Drift", "0.5-p.Drift")
	p.binary = source.build("walk")
	if out := p.run(1, "check"); !strings.Contains(out, "walk.trade_off: holds (1 of 1) → fails (0 of 1)") {
		t.Errorf("check does not name the claim that turned:\n%s", out)
	}
}

// TestRecipes follows CONTRIBUTING.md in adding a stage and a model.
func TestRecipes(t *testing.T) {
	t.Parallel()
	source := copySource(t)
	_, recipe, _ := strings.Cut(read(t, "CONTRIBUTING.md"), "```go\n")
	recipe, _, _ = strings.Cut(recipe, "```")
	source.write("stages/n400/largest/largest.go", recipe)
	source.edit("stages/n400/n400.go", "import (", `import ("example.org/repro/stages/n400/largest"`)
	source.edit("stages/n400/n400.go", " train.Stage,", " train.Stage, largest.Stage,")
	source.write("stages/walk/walk.go", strings.NewReplacer("package main", "package walk", "var model = stages.Model{", "var Model = stages.Model{Optional: true,").
		Replace(read(t, "examples/go/walk.go")))
	source.edit("main.go", "import (", `import ("example.org/repro/stages/walk"`)
	source.edit("main.go", "artphone.Model", "artphone.Model, walk.Model")
	p := newProject(t)
	p.binary = source.build("recipes")

	if ran := p.ran(); !slices.Contains(ran, "largest") || slices.Contains(ran, "walk") {
		t.Errorf("the default run ran %v", ran)
	}
	if ran := p.ran("--models", "walk"); !slices.Equal(ran, []string{"walk", "claims", "report"}) {
		t.Errorf("the model alone ran %v", ran)
	}
}

func read(t *testing.T, name string) string {
	data, err := os.ReadFile(filepath.Join(checkout, name))
	must(t, err)
	return string(data)
}

// sourceCopy is a module that a test may edit.
type sourceCopy struct {
	t   *testing.T
	dir string
}

func copySource(t *testing.T) sourceCopy {
	s := sourceCopy{t, t.TempDir()}
	for _, dir := range []string{"cli", "examples", "golden", "pipeline", "results", "simkernel", "stages", "study"} {
		must(t, os.CopyFS(filepath.Join(s.dir, dir), os.DirFS(filepath.Join(checkout, dir))))
	}
	for _, name := range []string{"go.mod", "go.sum", "main.go"} {
		s.write(name, read(t, name))
	}
	return s
}

func (s sourceCopy) write(name, text string) {
	must(s.t, os.MkdirAll(filepath.Dir(filepath.Join(s.dir, name)), 0o755))
	must(s.t, os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o644))
}

func (s sourceCopy) edit(name, old, replacement string) {
	s.t.Helper()
	data, err := os.ReadFile(filepath.Join(s.dir, name))
	must(s.t, err)
	if !strings.Contains(string(data), old) {
		s.t.Fatalf("%s no longer contains %q", name, old)
	}
	s.write(name, strings.Replace(string(data), old, replacement, 1))
}

func (s sourceCopy) goCommand(args ...string) {
	cmd := exec.Command("go", args...)
	cmd.Dir = s.dir
	if out, err := cmd.CombinedOutput(); err != nil {
		s.t.Fatalf("go %v: %v\n%s", args, err, out)
	}
}

func (s sourceCopy) build(name string) string {
	binary, err := build(s.dir, name)
	must(s.t, err)
	return binary
}
