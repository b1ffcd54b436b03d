package diff_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/fstest"

	"example.org/repro/pipeline/table"
	"example.org/repro/results/diff"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type wave struct {
	Network string  `col:"network,key"`
	Item    string  `col:"item,key"`
	Type    string  `col:"type"`
	Step    int16   `col:"step,key"`
	Value   float64 `col:"value"`
}

var serp = table.Declare[wave]("serp", "")

// waves has 2 networks × 9 items × 50 steps, each passed through edit.
func waves(edit func(*wave)) []wave {
	var rows []wave
	for _, network := range []string{"alpha", "control"} {
		for item := range 9 {
			for step := range int16(50) {
				w := wave{network, fmt.Sprint("i", item), []string{"word", "acronym", "pseudoword"}[item/3], step + 1, float64(step + 1)}
				if edit != nil {
					edit(&w)
				}
				rows = append(rows, w)
			}
		}
	}
	return rows
}

func wavesFile(edit func(*wave)) []byte { return must(serp.Encode(waves(edit))) }

// file encodes columns whose key is given as in "a,b".
func file(key string, columns ...*table.Column) []byte {
	return must(must(table.New(columns, strings.FieldsFunc(key, func(r rune) bool { return r == ',' }))).Encode())
}

func column[T table.Value](name string, values ...T) *table.Column {
	return table.NewColumn(name, values, nil)
}

func runOf(name string, tables map[string][]byte) diff.Run {
	files := fstest.MapFS{"README.md": {}}
	for table, data := range tables {
		files[table+".arrow"] = &fstest.MapFile{Data: data}
	}
	return diff.Run{Name: name, Tables: files}
}

// compare diffs two versions of the table serp.
func compare(old, new []byte, tolerances ...string) (*diff.Report, error) {
	return diff.Runs(runOf("golden", map[string][]byte{"serp": old}), runOf("out", map[string][]byte{"serp": new}),
		diff.Options{Tolerances: must(diff.ParseTolerances(tolerances))})
}

func rendered(write func(io.Writer) error) string {
	var out strings.Builder
	return must(&out, write(&out)).String()
}

func wantReport(t *testing.T, r *diff.Report, outcome diff.Outcome, parts ...string) {
	t.Helper()
	text := rendered(r.WriteText)
	if r.Outcome != outcome {
		t.Errorf("the outcome is %q, want %q:\n%s", r.Outcome, outcome, text)
	}
	for _, part := range parts {
		if absent, negated := strings.CutPrefix(part, "!"); strings.Contains(text, absent) == negated {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got error %v, want one with %q", err, part)
	}
}
