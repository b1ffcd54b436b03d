package ci

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const module = "example.org/repro/"

// TestImportsRunOneWay holds the rules of docs/architecture.md. In each, no package that matches from may import one
// that matches to, at any depth, unless that also matches except. Models and stages are found by what they declare.
func TestImportsRunOneWay(t *testing.T) {
	t.Parallel()
	models, computing := declaring(t, `stages\.Model\{`), declaring(t, `= stage\.Define\(`)
	anyModel, anyStage := "^("+strings.Join(models, "|")+")(/|$)", "^("+strings.Join(computing, "|")+")$"
	type rule struct{ why, from, to, except string }
	rules := []rule{
		{"numerics know no Arrow, cache, flag, log or file", `^simkernel/`, `^(pipeline|results|stages|study|cli|golden|github\.com/)`, ""},
		{"the engine knows only itself", `^pipeline`, `^(simkernel|results|stages|study|cli|golden)`, ""},
		{"results know no stage, and no kernel", `^results/`, `^(stages|study|cli|golden|pipeline$|simkernel)`, `^simkernel/(sample|fmath)$`},
		{"only main knows the models", `^(study|cli|golden|stages$|stages/(sheet|wordlist|pronounce|trials|answers))`, anyModel, ""},
		{"only main knows the command line", `^(pipeline|stages|study|golden)`, `^(cli$|github\.com/urfave)`, ""},
		{"a computing stage imports no other", anyStage, anyStage, ""},
		{"a computing stage imports only leaves", anyStage, `^(pipeline|results|stages$|study|cli|gonum\.org/v1/plot)`,
			`^pipeline/(stage|suggest|table|plaintext)$`},
		{"editing ARTphone retrains nothing", `^stages/n400`, `^simkernel/(art|psp)`, ""},
		{"editing the network reruns no ARTphone", `^stages/artphone`, `^simkernel/erp`, ""},
	}
	for _, model := range models {
		own := "^" + model + "(/|$)"
		rules = append(rules, rule{"a model imports no other", own, anyModel, own})
	}
	deps := listImports(t, "Deps")
	for _, rule := range rules {
		from, to, except := regexp.MustCompile(rule.from), regexp.MustCompile(rule.to), regexp.MustCompile(rule.except)
		applied := false
		for pkg, imports := range deps {
			if !from.MatchString(pkg) {
				continue
			}
			applied = true
			for _, imported := range imports {
				if to.MatchString(imported) && (rule.except == "" || !except.MatchString(imported)) {
					t.Errorf("%s imports %s, but %s", pkg, imported, rule.why)
				}
			}
		}
		if !applied {
			t.Errorf("no package matches %s", rule.from)
		}
	}
	for pkg, imports := range listImports(t, "Imports") {
		if pkg != "pipeline/table" && strings.Contains(strings.Join(imports, " "), "github.com/apache/arrow") {
			t.Errorf("%s imports Arrow; only pipeline/table may", pkg)
		}
	}
}

// listImports gives a field of `go list` for each package, with the module's own by their folders.
func listImports(t *testing.T, field string) map[string][]string {
	cmd := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, "./...")
	cmd.Dir = checkout
	out, err := cmd.Output()
	must(t, err)
	imports := map[string][]string{}
	for line := range strings.Lines(strings.ReplaceAll(string(out), module, "")) {
		words := strings.Fields(line)
		imports[words[0]] = words[1:]
	}
	return imports
}

// declaring lists the packages below stages/ whose code matches a pattern.
func declaring(t *testing.T, pattern string) []string {
	var packages []string
	must(t, fs.WalkDir(os.DirFS(checkout), "stages", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		code, err := os.ReadFile(filepath.Join(checkout, name))
		if dir := path.Dir(name); dir != "stages" && !strings.HasSuffix(dir, "test") && regexp.MustCompile(pattern).Match(code) {
			packages = append(packages, dir)
		}
		return err
	}))
	if len(packages) < 2 {
		t.Fatalf("only %v match %s", packages, pattern)
	}
	return packages
}
