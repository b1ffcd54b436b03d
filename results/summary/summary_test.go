package summary

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/table"
	"example.org/repro/results/charts/charttest"
	"example.org/repro/results/claimrows"
	"example.org/repro/stages/n400/n400rows"
)

func printed(t *testing.T, run Run, colour bool) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, run, colour); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func expect(t *testing.T, run Run, want string) {
	t.Helper()
	if diff := cmp.Diff(strings.TrimPrefix(want, "\n"), printed(t, run, false)); diff != "" {
		t.Errorf("%s\n%s", diff, printed(t, run, false))
	}
}

func runOf(tables charttest.Tables) Run {
	return Run{&manifest.Manifest{}, tables["claims"][0], tables["evidence"][0]}
}

func plainRun(t testing.TB, seeds int, types ...n400rows.Type) Run {
	return runOf(charttest.Study{Seeds: seeds, Types: types, Gain: 0.5}.Tables(t))
}

// sweepRun has a point for each value. The point "9" fails, and each other's gain is its place, counting from 0.
func sweepRun(t testing.TB, key string, values ...string) Run {
	m := &manifest.Manifest{Failures: map[int]string{}}
	points := make([]charttest.Tables, len(values))
	for i, value := range values {
		m.Request.Points = append(m.Request.Points, manifest.Point{Labels: []stage.Label{{Name: key, Value: value}}})
		if value != "9" {
			points[i] = charttest.Study{Seeds: 2, Types: n400rows.Types, Gain: float64(i)}.Tables(t)
		} else {
			m.Failures[i] = "the loss became NaN"
		}
	}
	keys := func(point int) []*table.Column {
		if number, err := strconv.ParseFloat(values[point], 64); err == nil && key != "reading" {
			return []*table.Column{table.Constant(key, number)}
		}
		return []*table.Column{table.Constant(key, values[point])}
	}
	return Run{m, charttest.Merge(t, "claims", points, keys), charttest.Merge(t, "evidence", points, keys)}
}

func TestPlainRun(t *testing.T) {
	expect(t, plainRun(t, 1, n400rows.Word, n400rows.Pseudoword), `
n400.repetition    fails
  Repetition shrinks the wave.
                             word        pseudoword
    window reduction, %      25.0 (5.0)  25.0 (5.0)
    whole item reduction, %  25.0 (5.0)  25.0 (5.0)
    peak reduction, %        25.0 (5.0)  25.0 (5.0)
artphone.reversal  holds
  The reversal occurs.
    share of LH, %  25.0

In brackets: the control, without alpha.
1 of 2 claims hold; 1 failed.
`)
}

func TestSweep(t *testing.T) {
	expect(t, sweepRun(t, "train.rate", "0.00001", "9", "1e-3"), `
n400
  train.rate  repetition
  0.00001     0/2: 0.0
  9           -
  1e-3        2/2: 100.0

artphone
  train.rate  reversal
  0.00001     holds: 25.0
  9           -
  1e-3        holds: 25.0

The number beside each verdict:
  n400.repetition    window reduction (word), %
  artphone.reversal  share of LH, %
k/n: held for k of the n seeds that were judged.
1 of 3 points failed:
  train.rate = 9:
    the loss became NaN
`)
}

func TestOneReasonForSeveralPoints(t *testing.T) {
	run := sweepRun(t, "train.rate", "1", "2", "3")
	run.Claims, run.Evidence = nil, nil
	run.Manifest.Failures = map[int]string{0: "no words", 1: "no words", 2: "no words"}
	expect(t, run, "3 of 3 points failed:\n  train.rate = 1 and 2 more:\n    no words\n")
}

func TestReadings(t *testing.T) {
	expect(t, sweepRun(t, "reading", "default", "as \x1b[2Jprinted"), `
reading         1    2
default         0/2  holds
as  [2Jprinted  2/2  holds

  1 n400.repetition  2 artphone.reversal
k/n: held for k of the n seeds that were judged.
`)
}

func TestWideTablesContinueBelow(t *testing.T) {
	var types []n400rows.Type
	for i := range 11 {
		types = append(types, n400rows.Type(fmt.Sprint("type_", i, "!")))
	}
	out := printed(t, plainRun(t, 20, types...), false)
	for line := range strings.SplitSeq(out, "\n") {
		if utf8.RuneCountInString(line) > 100 {
			t.Errorf("too wide: %s", line)
		}
	}
	if cells := strings.Count(out, "25.0 ±19.0"); cells != 3*len(types) || cells != strings.Count(out, " 5.0 ±19.0") || !strings.Contains(out, "held in 0 of 20") {
		t.Errorf("%d cells in\n%s", cells, out)
	}
}

func TestUnjudgedSeedsAreCounted(t *testing.T) {
	tables := charttest.Tables{}
	charttest.Put(t, tables, claimrows.Claims, []claimrows.Claim{{Claim: "n400.wave", Held: 1, Of: 1, Verdict: claimrows.Holds}})
	charttest.Put(t, tables, claimrows.Evidence, []claimrows.Figure{{Claim: "n400.wave", Quantity: "peak", N: 20}})
	if out := printed(t, runOf(tables), false); !strings.Contains(out, "held in 1 of 1 (19 more not judged)") {
		t.Error(out)
	}
}

func TestColourOnlyOnRequest(t *testing.T) {
	if out := printed(t, plainRun(t, 1, n400rows.Word), true); !strings.Contains(out, "\x1b[1;31mfails\x1b[0m") {
		t.Errorf("%q", out)
	}
}

func TestNothingToSay(t *testing.T) {
	expect(t, Run{Manifest: &manifest.Manifest{}}, "")
	if err := Write(io.Discard, Run{Manifest: &manifest.Manifest{}, Claims: []byte("damaged")}, false); err == nil {
		t.Error("a damaged table passed")
	}
}

func BenchmarkWrite(b *testing.B) {
	run := plainRun(b, 20, n400rows.Types...)
	for b.Loop() {
		if err := Write(io.Discard, run, false); err != nil {
			b.Fatal(err)
		}
	}
}
