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
	hump, end, blank           float32
	reduction, t               float32 // at half maximum
	restedT, restedPeak        float32
	rise                       float32
	// activity is the last type's, and slope the activity that each neighbour adds to an item.
	activity, slope float32
}

type seed struct{ alpha, control network }

// narrowPass holds every claim, each by a small margin.
func narrowPass() seed {
	n := network{
		types: n400rows.Types, items: 77, spellings: 73, meanings: 75, hump: .099, end: .29, blank: .049,
		reduction: 1, t: 3.33, restedT: 3.33, restedPeak: .99, rise: .001, activity: .199, slope: .01,
	}
	return seed{n, n}
}

func (n network) run(t *testing.T, of n400rows.Replicate) stagetest.Run {
	scores := func(right int) (rows []n400rows.Score) {
		for i := range n.items {
			rows = append(rows, n400rows.Score{Replicate: of, Item: fmt.Sprint(i), Nearest: i < right})
		}
		return rows
	}
	var waves []n400rows.WaveSample
	var reductions, rested []n400rows.Reduction
	var items []n400rows.FirstItem
	var bins []n400rows.Bin
	for i, typ := range n.types {
		for step := int16(1); step <= 20; step++ {
			p := n400rows.WaveSample{Replicate: of, Type: typ, Condition: n400rows.Repeated, Moment: n400rows.Moment{Step: step, Showing: n400rows.ShowingPrime}}
			if p.Value = map[int16]float32{3: n.hump, 8: 1, 17: .02, 18: .03, 19: .5}[step]; step > 16 {
				p.Showing = map[bool]n400rows.Showing{true: n400rows.ShowingGap, false: n400rows.ShowingTarget}[step == 17]
			} else if step > 8 {
				p.Value = n.end
			}
			waves = append(waves, p)
		}
		own := n
		if i < len(n.types)-1 {
			own.reduction, own.t, own.restedT, own.restedPeak, own.rise = 50, 9, 9, 0, .1
			own.activity = map[bool]float32{true: .1, false: .2}[typ == n400rows.Acronym]
		}
		count := map[n400rows.Type]int32{n400rows.Word: 62, n400rows.Acronym: 279, n400rows.Pseudoword: 85, n400rows.Illegal: 15}[typ]
		row := func(m n400rows.Measure, percent, t float32) n400rows.Reduction {
			return n400rows.Reduction{Replicate: of, Type: typ, Measure: m, Items: count, Percent: percent, T: t}
		}
		reductions = append(reductions, row(n400rows.HalfMaximum, own.reduction, own.t), row(n400rows.Window, -7, 0))
		rested = append(rested, row(n400rows.HalfMaximum, .5, own.restedT), row(n400rows.Peak, own.restedPeak, 0))
		for j := range int16(50) {
			item := n400rows.FirstItem{Replicate: of, Item: fmt.Sprint(typ, j), Type: typ, Neighbours: j % 5, Right: j < 40}
			item.WholeItem = own.activity + n.slope*float32(j%5-2)
			items = append(items, item)
		}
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
	stagetest.Put(t, r, n400rows.RestedReductions, rested)
	stagetest.Put(t, r, n400rows.FirstItems, items)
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
	const unlearned = "learns fails, wave not judged, repetition not judged, needs_alpha not judged, frequency_domain not judged"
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
		{func(s *seed) { s.control.meanings = 74 }, "needs_alpha not judged, neighbourhood not judged"},
		{func(s *seed) { s.alpha.hump = .101 }, "wave fails"},
		{func(s *seed) { s.alpha.end = .31 }, "wave fails"},
		{func(s *seed) { s.alpha.blank = .051 }, "wave fails"},
		{func(s *seed) { s.alpha.reduction = 0 }, "repetition fails"},
		{func(s *seed) { s.alpha.t = 3.32 }, "repetition fails"}, // tables have 3.326 for 14 degrees of freedom
		{func(s *seed) { s.alpha.restedT = 3.32 }, "needs_alpha fails"},
		{func(s *seed) { s.control.restedPeak = 1.01 }, "needs_alpha fails"},
		{func(s *seed) { s.control.restedPeak = -1.01 }, "needs_alpha fails"},
		{func(s *seed) { s.alpha.rise = 0 }, "frequency_domain fails"},
		{func(s *seed) { s.control.activity = .201 }, "neighbourhood fails"},
		{func(s *seed) { s.control.slope = .005 }, "neighbourhood fails"},
		{func(s *seed) { s.alpha.slope = -1 }, ""},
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
	seeds[0].alpha.reduction, seeds[1].alpha.reduction, seeds[2].alpha.reduction = 40, -10, 30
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

	if got, want := run.Claims[2].Reason, "Seed 2: the type illegal is reduced by -10.0% with t = 3.33, where 3.33 is needed. Seed 3: the alpha network did not learn."; got != want {
		t.Errorf("the reason is %q, want %q", got, want)
	}

	figures := run.Evidence
	// The seed that did not learn is left out: 15 ± 12.7062 × 25, with t from a printed table.
	want := claim.Estimate{
		ID: "model.repetition", Quantity: "reduction at half maximum", Group: "illegal", Variant: "alpha", Mean: 15, Low: -302.655, High: 332.655, N: 2, Unit: "%",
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

func TestPublishedNumbers(t *testing.T) {
	s := narrowPass()
	unlearned := s
	unlearned.control.meanings, unlearned.control.end = 0, .9
	got := map[string]string{}
	for _, c := range judge(t, s, unlearned).Published {
		got[c.Quantity] = fmt.Sprintf("%.3g of %d, missed %v", c.Ours, c.N, c.Missed)
	}
	for quantity, want := range map[string]string{
		"control: peak for the type word":              "1 of 1, missed true",
		"control: last step for the type word":         "0.29 of 1, missed true",
		"control: step of the peak":                    "8 of 1, missed true",
		"control: r of activity with neighbours":       "0.311 of 1, missed false", // .01 √2 / √(.0002 + .00186)
		"control: items right, nonwords included, %":   "80 of 1, missed false",
		"control: repetition effect without a rest, %": "37.8 of 1, missed true",
		"alpha: least activity between two items":      "0.02 of 2, missed false",
	} {
		if got[quantity] != want {
			t.Errorf("%s: %s, want %s", quantity, got[quantity], want)
		}
	}
	s.control.types = n400rows.Types[:3]
	if c := judge(t, s).Published[0]; c.N != 0 || c.Missed {
		t.Errorf("another lexicon is compared: %+v", c)
	}
}
