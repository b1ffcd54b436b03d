package script

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
)

// write makes files, by slash-separated name and content in turn.
func write(t testing.TB, dir string, files ...string) {
	t.Helper()
	for i := 0; i < len(files); i += 2 {
		name := filepath.Join(dir, files[i])
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(files[i+1]), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestExpand(t *testing.T) {
	dir := t.TempDir()
	for name := range strings.FieldsSeq("a.py b.R .env x[1].py lib/c.py lib/.DS_Store lib/__pycache__/c.pyc lib/d/e.py [old]/f.py .venv/g.py") {
		write(t, dir, name, "")
	}
	for patterns, want := range map[string]string{
		"./b.R a.py a.py":  "a.py b.R",
		"*.{py,R}":         "a.py b.R x[1].py",
		"x[1].py [old]":    "[old]/f.py x[1].py",
		".env":             ".env",
		"lib/":             "lib/c.py lib/d/e.py",
		`lib\d\*.py`:       "lib/d/e.py",
		"**/*.py":          "[old]/f.py a.py lib/c.py lib/d/e.py x[1].py",
		".":                "[old]/f.py a.py b.R lib/c.py lib/d/e.py x[1].py",
		"a.py *.jl":        `stage s: files: "*.jl": no such file`,
		"[":                `stage s: files: "[": syntax error in pattern`,
		"lib/../../a.py":   `stage s: files: "lib/../../a.py": ` + errOutside.Error(),
		"/etc/config.toml": `stage s: files: "/etc/config.toml": ` + errOutside.Error(),
	} {
		var got string
		if scripts, err := Expand([]manifest.Script{{Name: "s", Dir: dir, Files: strings.Fields(patterns)}}); err != nil {
			got = err.Error()
		} else {
			got = strings.Join(scripts[0].Files, " ")
		}
		if got != want {
			t.Errorf("%s gives %s\nwant %s", patterns, got, want)
		}
	}
	if _, err := Expand([]manifest.Script{{Dir: dir, Lock: "uv.lock"}}); err == nil {
		t.Error("a missing lock file is accepted")
	}
}

func TestRefusedStages(t *testing.T) {
	type script = manifest.Script
	for want, change := range map[string]func(*script){
		`name: "My Stage" is not a name`:           func(s *script) { s.Name = "My Stage" },
		"stage: it needs a name":                   func(s *script) { s.Name = "" },
		"another stage has that name":              func(s *script) { s.Name = "pairs" },
		"a section of the model's parameters":      func(s *script) { s.Name, s.Params = "alpha", param.Values{"n": "1"} },
		"it needs a command":                       func(s *script) { s.Command = nil },
		"version needs a command":                  func(s *script) { s.Version = []string{""} },
		`not "parquet"`:                            func(s *script) { s.Format = "parquet" },
		"../uv.lock: it must lie":                  func(s *script) { s.Lock = "../uv.lock" },
		"the name Inputs is taken":                 func(s *script) { s.Files = []string{"./Inputs/serp.arrow"} },
		"the name params.json is taken":            func(s *script) { s.Lock = "params.json" },
		`found one that starts "TOKEN"`:            func(s *script) { s.Env = []string{"TOKEN=secret"} },
		`found one that starts "$HOME"`:            func(s *script) { s.Env = []string{"$HOME"} },
		`params: "a b" is not a name`:              func(s *script) { s.Params = param.Values{"a b": "1"} },
		`outputs: "../t" is not a name`:            func(s *script) { s.Outputs = map[string]manifest.ScriptOutput{"../t": {}} },
		"stage pairs already writes a table serp":  func(s *script) { s.Outputs = map[string]manifest.ScriptOutput{"serp": {}} },
		`unknown input table "sepr"; did you mean`: func(s *script) { s.Inputs = []string{"sepr"} },
		"its inputs lead in a circle":              func(s *script) { s.Inputs = []string{"peaks"} },
	} {
		model := pipeline.Stages{{Name: "pairs", Writes: []string{"serp"}, Params: []param.Decl{{Key: "alpha.peak"}}}}
		s := script{Name: "peaks", Command: []string{"python3"}, Outputs: map[string]manifest.ScriptOutput{"peaks": {}}}
		change(&s)
		_, err := Add(model, []script{{Name: "sound", Command: []string{"python3"}}, s}, &Host{})
		if blamed, ok := errors.AsType[*Error](err); !ok || blamed.Index != 1 || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestOnlyTheEndOfAFloodIsKept(t *testing.T) {
	var output tail
	for range 20 {
		_, _ = output.Write([]byte(strings.Repeat("é", keptOutput/8)))
	}
	_, _ = output.Write([]byte("the cause"))
	if text := said(string(output)); len(output) > 2*keptOutput+9 || len(text) > shownOutput+20 || !strings.HasSuffix(text, "éthe cause") {
		t.Errorf("kept %d bytes, and shows %d", len(output), len(text))
	}
}
