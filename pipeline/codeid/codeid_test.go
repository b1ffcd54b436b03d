package codeid

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.org/repro/pipeline/digest"
)

var sample = map[string]string{
	"go.mod": "module m.org/m\nrequire (\n\tlib.org/a v1.0.0\n\tlib.org/a/nested v1.0.0\n\tlib.org/unused v1.0.0\n)\n",
	"stage/stage.go": `// Package stage is one.
package stage

import (
	"fmt"

	"m.org/m/kernel"
)

//go:embed page.html
var page string

func Run() { fmt.Println(kernel.F(1, 2), "a // b") }
`,
	"stage/page.html":     "<p>",
	"stage/stage_test.go": "package stage\nimport \"m.org/m/other\"",
	"stage/notes.md":      "notes",
	"kernel/kernel.go":    "package kernel\nimport x \"lib.org/a/sub\"\nfunc F(a, b int) int { return x.G(a - -b) }",
	"kernel/k_arm64.go":   "//go:build arm64\n\npackage kernel\nimport _ \"m.org/m/arm\"",
	"kernel/k_amd64.s":    "//go:build amd64\nTEXT ·f(SB),0,$0\n\tRET // done\n",
	"arm/arm.go":          "package arm\nconst A = 1",
	"other/other.go":      "package other\nconst B = 1",
}

type memos map[digest.Hash][]byte

func (m memos) Memo(key digest.Hash) []byte          { return m[key] }
func (m memos) PutMemo(key digest.Hash, memo []byte) { m[key] = memo }

// shared lets every case meet the memos of all before it.
var shared = memos{}

func identity(sources map[string]string) (digest.Index, error) {
	files := fstest.MapFS{}
	for name, text := range sources {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	module, err := Open(files)
	if err != nil {
		return nil, err
	}
	keep, err := module.Recall(shared)
	if err != nil {
		return nil, err
	}
	defer keep()
	return module.Identity("m.org/m/stage")
}

func TestWhatChangesIdentity(t *testing.T) {
	base, err := identity(sample)
	if got := slices.Sorted(maps.Keys(base)); err != nil || !slices.Equal(got, []string{"arm", "kernel", "lib.org/a", "stage"}) {
		t.Fatalf("identity covers %v (%v)", got, err)
	}
	for _, c := range []struct{ file, old, new, changes string }{
		{"stage/stage.go", "is one", "is another", ""},
		{"stage/stage.go", "\n", "\r\n", ""},
		{"stage/stage.go", `{ fmt.Println(kernel.F(1, 2), "a // b") }`, "{\n\tfmt.Println( /* why */\n\t\tkernel.F(1,2),\n\t\t\"a // b\",\n\t)\n}", ""},
		{"stage/stage_test.go", "package", "// x\npackage", ""},
		{"stage/notes.md", "notes", "more", ""},
		{"other/other.go", "1", "2", ""},
		{"kernel/k_amd64.s", "\tRET // done", "\n// the end\n    RET", ""},
		{"go.mod", "unused v1.0.0", "unused v1.1.0", ""},
		{"go.mod", "nested v1.0.0", "nested v1.1.0", ""},
		{"stage/stage.go", "a // b", "a // c", "stage"},
		{"stage/stage.go", "1, 2", "12", "stage"},
		{"stage/stage.go", "func Run", "//go:noinline\nfunc Run", "stage"},
		{"stage/page.html", "<p>", "<p> ", "stage"},
		{"kernel/kernel.go", "- -b", "- b", "kernel"},
		{"kernel/kernel.go", "return x", "return\nx", "kernel"},
		{"kernel/k_arm64.go", "build arm64", "build !arm64", "kernel"},
		{"kernel/k_amd64.s", "$0", "$8", "kernel"},
		{"kernel/k_amd64.s", "build amd64", "build never", "kernel"},
		{"arm/arm.go", "1", "2", "arm"},
		{"go.mod", "lib.org/a v1.0.0", "lib.org/a v1.0.1", "lib.org/a"},
		{"go.mod", "require", "replace lib.org/a => fork.org/a v1.0.0\nrequire", "lib.org/a"},
	} {
		edited := maps.Clone(sample)
		if edited[c.file] = strings.ReplaceAll(edited[c.file], c.old, c.new); edited[c.file] == sample[c.file] {
			t.Fatalf("%s has no %q", c.file, c.old)
		}
		got, err := identity(edited)
		maps.DeleteFunc(got, func(name string, hash digest.Hash) bool { return base[name] == hash })
		if changed := strings.Join(slices.Collect(maps.Keys(got)), " "); err != nil || changed != c.changes {
			t.Errorf("%q → %q in %s changed %q (%v), want %q", c.old, c.new, c.file, changed, err, c.changes)
		}
	}
}

func TestMissingSourcesAreAnError(t *testing.T) {
	for _, name := range []string{"go.mod", "arm/arm.go", "stage/page.html"} {
		sources := maps.Clone(sample)
		delete(sources, name)
		if _, err := identity(sources); err == nil {
			t.Errorf("no error without %s", name)
		}
	}
}
