package ci

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"example.org/repro/stages"
)

const module = "example.org/repro/"

// TestImportsRunOneWay holds the layering of docs/architecture.md. In each rule, no package that matches from may
// import one that matches to, at any depth, unless that also matches except.
func TestImportsRunOneWay(t *testing.T) {
	t.Parallel()
	const (
		n400     = `^stages/(lexicon|pretrain|train|pairs|bins|experiment)$`
		artphone = `^stages/(artphone|partition|stimuli)$`
	)
	var packages []string
	for _, s := range stages.All() {
		if s.Name != "report" {
			packages = append(packages, strings.TrimPrefix(s.Params.PkgPath(), module))
		}
	}
	computing := "^(" + strings.Join(packages, "|") + ")$"
	rules := []struct{ why, from, to, except string }{
		{"numerics know no Arrow, cache, flag, log or file", `^simkernel/`, `^(pipeline|results|stages|study|cli|golden|github\.com/)`, ""},
		{"the engine knows no model", `^pipeline`, `^(simkernel|stages|study|cli|golden|results/\w+rows|results/(diff|report|figure))`, ""},
		{"results know no stage", `^results/`, `^(stages|study|cli|golden|pipeline$)`, ""},
		{"only main knows the command line", `^(pipeline|stages|study|golden)`, `^(cli$|github\.com/urfave)`, ""},
		{"a stage imports no other stage", computing, computing, ""},
		{"a computing stage imports only leaves", computing, `^(pipeline|results|study|cli|gonum\.org/v1/plot)`,
			`^(pipeline/(stage|suggest)|results/(table|sheet|\w+rows))$`},
		{"editing ARTphone retrains nothing", n400, `^(simkernel/(art|psp)|stages/artphone/artrows)`, ""},
		{"editing the network reruns no ARTphone", artphone, `^(simkernel/erp|stages/n400/n400rows)`, ""},
		{"the report reruns for no kernel", `^stages/report$`, `^simkernel/(erp|art)`, ""},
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
