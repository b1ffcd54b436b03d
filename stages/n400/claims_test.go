package n400

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.org/repro/results/claim"
	"example.org/repro/stages/internal/stagetest"
	"example.org/repro/stages/n400/n400rows"
)

// network is a made-up result. Where it matters, the numbers are those of the last type; the others pass with ease.
type network struct {
	types                      []n400rows.Type
	items, spellings, meanings int
	peakStep                   int16
	end, blank                 float32
	window, t, whole, first    float32
	rise                       float32
}

type seed struct{ alpha, control network }

// narrowPass holds every claim, each by a small margin.
func narrowPass() seed {
	n := network{
		types: n400rows.Types, items: 77, spellings: 73, meanings: 75, peakStep: 8, end: .29, blank: .049,
		window: 1, t: 2.3, whole: 15.1, first: .099, rise: .001,
	}
	control := n
	control.whole = 15
	return seed{n, control}
}

func (n network) run(t *testing.T, of n400rows.Replicate) stagetest.Run {
	scores := func(right int) (rows []n400rows.Score) {
		for i := range n.items {
			rows = append(rows, n400rows.Score{Replicate: of, Item: fmt.Sprint(i), Nearest: i < right})
		}
		return rows
	}
	var waves []n400rows.WaveSample
	var reductions []n400rows.Reduction
	var bins []n400rows.Bin
	for i, typ := range n.types {
		for step := int16(1); step <= 17; step++ {
			p := n400rows.WaveSample{Replicate: of, Type: typ, Condition: n400rows.Repeated, Moment: n400rows.Moment{Step: step, Showing: n400rows.ShowingPrime}}
			if p.Value = map[int16]float32{n.peakStep: 1, 16: n.end, 17: 5}[step]; step == 17 {
				p.Showing = n400rows.ShowingGap
			}
			waves = append(waves, p)
		}
		own := n
		if i < len(n.types)-1 {
			own.window, own.t, own.rise = 50, 9, .1
			own.first = map[bool]float32{true: .05, false: .1}[typ == n400rows.Acronym]
			own.whole = map[n400rows.Network]float32{n400rows.Alpha: 50}[of.Network]
		}
		reductions = append(reductions,
			n400rows.Reduction{Replicate: of, Type: typ, Measure: n400rows.Window, Percent: own.window, T: own.t, First: own.first},
			n400rows.Reduction{Replicate: of, Type: typ, Measure: n400rows.WholeItem, Percent: own.whole},
			n400rows.Reduction{Replicate: of, Type: typ, Measure: n400rows.Peak, Percent: -7})
		lowest := func(c n400rows.Condition, span n400rows.Measure, count int16, share float32) {
			bins = append(bins, n400rows.Bin{Cell: n400rows.Cell{Replicate: of, Type: typ, Condition: c, Span: span}, Bins: count, Bin: 1, Share: share})
		}
		for count, rise := range map[int16]float32{2: .2, 3: own.rise, 4: .3} {
			lowest(n400rows.Repeated, n400rows.Window, count, .5+rise)
			lowest(n400rows.Unrelated, n400rows.Window, count, .5)
			lowest(n400rows.Unrelated, n400rows.WholeItem, count, 1)
		}
	}
	r := stagetest.Run{Tables: map[string][]byte{}}
	stagetest.Put(t, r, n400rows.PretrainAccuracy, scores(n.spellings))
	stagetest.Put(t, r, n400rows.TrainAccuracy, scores(n.meanings))
	stagetest.Put(t, r, n400rows.Waves, waves)
	stagetest.Put(t, r, n400rows.Blank, []n400rows.BlankSample{{Replicate: of, Step: 1, Value: n.blank}, {Replicate: of, Step: 2}})
	stagetest.Put(t, r, n400rows.Reductions, reductions)
	stagetest.Put(t, r, n400rows.Bins, bins)
	return r
}

func judge(t *testing.T, seeds ...seed) claim.Rows {
	var runs []stagetest.Run
	for i, s := range seeds {
		runs = append(runs,
			s.alpha.run(t, n400rows.Replicate{Seed: int32(i + 1), Network: n400rows.Alpha}),
			s.control.run(t, n400rows.Replicate{Seed: int32(i + 1), Network: n400rows.Control}))
	}
	return stagetest.Judge(t, Model.Paper, runs...)
}

func TestEachCriterionCanFail(t *testing.T) {
	const unlearned = "learns fails, wave not judged, repetition not judged, needs_alpha not judged, frequency_domain not judged, neighbourhood not judged"
	types := func(s *seed, types ...n400rows.Type) { s.alpha.types, s.control.types = types, types }
	for i, c := range []struct {
		change func(*seed)
		want   string // the claims that do not hold
	}{
		{func(*seed) {}, ""},
		{func(s *seed) { s.alpha.meanings = 74 }, unlearned},
		{func(s *seed) { s.alpha.spellings = 72 }, unlearned},
		{func(s *seed) { s.alpha.items, s.alpha.spellings, s.alpha.meanings = 300, 285, 292 }, unlearned},
		{func(s *seed) { s.alpha.items, s.alpha.spellings, s.alpha.meanings = 300, 285, 293 }, ""},
		{func(s *seed) { s.control.meanings = 74 }, "needs_alpha not judged"},
		{func(s *seed) { s.alpha.peakStep = 7 }, "wave fails"},
		{func(s *seed) { s.alpha.peakStep = 11 }, ""},
		{func(s *seed) { s.alpha.peakStep = 12 }, "wave fails"},
		{func(s *seed) { s.alpha.end = .31 }, "wave fails"},
		{func(s *seed) { s.alpha.blank = .051 }, "wave fails"},
		{func(s *seed) { s.alpha.window = 0 }, "repetition fails"},
		{func(s *seed) { s.alpha.t = 2.19 }, "repetition fails"},
		{func(s *seed) { s.alpha.whole = 15 }, "needs_alpha fails"},
		{func(s *seed) { s.alpha.whole, s.control.whole = 50, 15.1 }, "needs_alpha fails"},
		{func(s *seed) { s.control.whole = -15.1 }, "needs_alpha fails"},
		{func(s *seed) { s.alpha.rise = 0 }, "frequency_domain fails"},
		{func(s *seed) { s.alpha.first = .1 }, "neighbourhood fails"},
		{func(s *seed) { types(s, n400rows.Word, n400rows.Pseudoword, n400rows.Illegal) }, "neighbourhood not applicable"},
		{func(s *seed) { types(s); s.alpha.blank = 1 },
			"wave fails, repetition not applicable, needs_alpha not applicable, frequency_domain not applicable, neighbourhood not applicable"},
	} {
		s := narrowPass()
		c.change(&s)
		if got := stagetest.Doubts(t, judge(t, s)); got != c.want {
			t.Errorf("case %d: %q, want %q", i, got, c.want)
		}
	}
}

func TestOverSeeds(t *testing.T) {
	s := narrowPass()
	seeds := []seed{s, s, s}
	seeds[0].alpha.window, seeds[1].alpha.window, seeds[2].alpha.window = 40, -10, 30
	seeds[2].alpha.meanings = 0
	run := judge(t, seeds...)

	var tallies, verdicts []string
	for _, c := range run.Claims[:3] {
		tallies = append(tallies, fmt.Sprint(c.Verdict, " ", c.Held, "/", c.Of))
	}
	for _, v := range run.Verdicts {
		if v.ID == "model.repetition" {
			verdicts = append(verdicts, fmt.Sprint(v.Seed, " ", v.Verdict))
		}
	}
	if diff := cmp.Diff([]string{"mixed 2/3", "holds 2/2", "mixed 1/2", "1 holds", "2 fails", "3 not judged"}, slices.Concat(tallies, verdicts)); diff != "" {
		t.Error(diff)
	}

	if got, want := run.Claims[2].Reason, "Seed 2: the type illegal is reduced by -10.0% with t = 2.30, not above 2.2. Seed 3: the alpha network did not learn."; got != want {
		t.Errorf("the reason is %q, want %q", got, want)
	}

	figures := run.Evidence
	// The seed that did not learn is left out: 15 ± 12.7062 × 25, with t from a printed table.
	want := claim.Estimate{
		ID: "model.repetition", Quantity: "reduction in the window", Group: "illegal", Variant: "alpha", Mean: 15, Low: -302.655, High: 332.655, N: 2, Unit: "%",
	}
	if !slices.Contains(figures, want) {
		t.Errorf("the evidence lacks %+v: %+v", want, figures)
	}
	headlines := map[[2]string]int{}
	for _, f := range figures {
		if f.Headline {
			headlines[[2]string{f.ID, f.Variant}]++
		}
	}
	for key, count := range headlines {
		if count != 1 || len(headlines) != 6*2 {
			t.Errorf("%v has %d headlines, and %d have any", key, count, len(headlines))
		}
	}
}
