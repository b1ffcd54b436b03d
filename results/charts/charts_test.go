package charts

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.org/repro/pipeline/stage"
	"example.org/repro/results/charts/charttest"
	"example.org/repro/results/claimrows"
	"example.org/repro/results/figure"
	"example.org/repro/results/findings"
	"example.org/repro/stages/n400/n400rows"
)

// drawAll gives each chart only the tables that it declares.
func drawAll(t *testing.T, study charttest.Study) map[string]figure.Figure {
	tables := study.Tables(t)
	figures := map[string]figure.Figure{}
	for _, chart := range All() {
		declared := map[string][]stage.Part{}
		for _, read := range chart.Reads {
			name := read.Schema().Name
			for _, data := range tables[name] {
				declared[name] = append(declared[name], stage.Part{Load: func() ([]byte, error) { return data, nil }})
			}
		}
		drawn, _, err := chart.Draw(Source{Parts: func(name string) []stage.Part {
			if declared[name] == nil {
				t.Errorf("%s is read but not declared", name)
			}
			return declared[name]
		}})
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range drawn {
			figures[f.Name] = f
		}
	}
	return figures
}

func line(t *testing.T, panel figure.Panel, label string) figure.Line {
	t.Helper()
	for _, mark := range panel.Marks {
		if l, is := mark.(figure.Line); is && l.Label == label {
			return l
		}
	}
	t.Fatalf("%s has no line %s", panel.Title, label)
	return figure.Line{}
}

func same[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-6), cmpopts.EquateNaNs()); diff != "" {
		t.Error(diff)
	}
}

func TestFiguresShowTheTablesNumbers(t *testing.T) {
	figures := drawAll(t, charttest.Study{Seeds: 3, Types: []n400rows.Type{n400rows.Pseudoword, n400rows.Word}, Gain: 1})

	// At step 5 the seeds give .05, .10 and .15. Tables of t have 4.302653 for two degrees of freedom.
	panel := figures["waves"].Panels[3]
	wave, half := line(t, panel, "unrelated"), 4.302653*0.05/math.Sqrt(3)
	same(t, "control: pseudoword", panel.Title)
	same(t, []float64{5, 0.1, 0.1 - half, 0.1 + half}, []float64{wave.X[4], wave.Y[4], wave.Low[4], wave.High[4]})
	same(t, 0.05, line(t, panel, "repeated").Y[4])
	var spans []float64
	for _, mark := range panel.Marks[:4] {
		spans = append(spans, mark.(figure.Span).From, mark.(figure.Span).To)
	}
	same(t, []float64{0.5, 2.5, 3.5, 5.5, 1.5, 2.5, 4.5, 5.5}, spans)

	same(t, []float64{0.25}, line(t, figures["lowest_bin"].Panels[0], "word").Y)
	same(t, []string{"word", "pseudoword"}, figures["repetition"].Panels[2].X.Names)
	same(t, []float64{50, 50}, figures["repetition"].Panels[2].Marks[0].(figure.Bars)[0].Y)

	// The human pattern lies at the lowest epsilon, for every eta.
	plane := figures["art_maps"].Panels[0].Marks[0].(figure.Map)
	same(t, []int{0, 1, 1, 1, 0, 1, 1, 1}, plane.Cells[:8])
	same(t, []float64{0.5, 1.5, 2.5, 3.5}, plane.X)
}

func TestEveryFigureExplainsItself(t *testing.T) {
	for name, f := range drawAll(t, charttest.Study{Seeds: 1, Types: n400rows.Types, Gain: 1}) {
		if f.Title == "" || f.Caption == "" {
			t.Errorf("%s lacks a title or caption", name)
		}
		for _, panel := range f.Panels {
			if panel.Y.Label == "" || panel.X.Label == "" && panel.X.Names == nil {
				t.Errorf("%s has an axis without a label", name)
			}
		}
	}
}

// sweep has a point for each set of labels, whose headline is its number, counting from 1.
func sweep(points ...[]stage.Label) findings.Study {
	study := make(findings.Study, len(points))
	for i, labels := range points {
		study[i].Labels = labels
		study.AddClaims(i, []claimrows.Claim{{Claim: "a.b"}})
		study.AddEvidence(i, []claimrows.Figure{{Claim: "a.b", Mean: float64(i + 1), Headline: true}})
	}
	return study
}

func TestSweepsAreSortedByValue(t *testing.T) {
	at := func(x string) []stage.Label { return []stage.Label{{Name: "x", Value: x}} }
	study := sweep(at("0.1"), at("1e-3"), at("1"), at("0.01"), at("10"))
	study[2].Claims, study[4].Claims[0].Verdict = nil, claimrows.NotJudged
	panel := Overview(study)[0].Panels[0]
	same(t, []float64{0.001, 0.01, 0.1, 1, 10}, line(t, panel, "model").X)
	same(t, []float64{2, 4, 1, math.NaN(), math.NaN()}, line(t, panel, "model").Y)
	same(t, true, panel.X.Log)

	with := func(x, y string) []stage.Label { return append(at(x), stage.Label{Name: "y", Value: y}) }
	panel = Overview(sweep(with("10", "q"), with("10", "p"), with("9", "q"), with("9", "p")))[0].Panels[0]
	same(t, [][]string{{"9", "10"}, {"q", "p"}}, [][]string{panel.X.Names, panel.Y.Names})
	same(t, []float64{3, 1, 4, 2}, panel.Marks[0].(figure.Heat).Cells)

	panel = Overview(sweep(with("1.00444444444", "1500"), with("1.00111111111", "0.333333333333")))[0].Panels[0]
	same(t, [][]string{{"1.001", "1.004"}, {"0.333", "1500"}}, [][]string{panel.X.Names, panel.Y.Names})
}
