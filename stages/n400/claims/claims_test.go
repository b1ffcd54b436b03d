package claims_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.org/repro/pipeline/table"
	"example.org/repro/results/claimrows"
	"example.org/repro/stages/artphone/artrows"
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

// art is a made-up run of ARTphone.
type art struct {
	score, neighbour float32
	cells            []int32 // of 1,000: the base, the sublexical series and the lexical control
}

type seed struct{ alpha, control network }

// narrowPass holds every claim, each by a small margin.
func narrowPass() (seed, art) {
	n := network{
		types: n400rows.Types, items: 77, spellings: 73, meanings: 75, peakStep: 8, end: .29, blank: .049,
		window: 1, t: 2.3, whole: 15.1, first: .099, rise: .001,
	}
	control := n
	control.whole = 15
	return seed{n, control}, art{.21, .2, []int32{50, 51, 52, 49}}
}

func put[Row any](t *testing.T, r stagetest.Run, of table.Of[Row], rows []Row) {
	var err error
	if r.Tables[of.Name()], err = of.Encode(rows); err != nil {
		t.Fatal(err)
	}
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
	put(t, r, n400rows.PretrainAccuracy, scores(n.spellings))
	put(t, r, n400rows.TrainAccuracy, scores(n.meanings))
	put(t, r, n400rows.Waves, waves)
	put(t, r, n400rows.Blank, []n400rows.BlankSample{{Replicate: of, Step: 1, Value: n.blank}, {Replicate: of, Step: 2}})
	put(t, r, n400rows.Reductions, reductions)
	put(t, r, n400rows.Bins, bins)
	return r
}

func (a art) run(t *testing.T) stagetest.Run {
	var shares []artrows.Share
	for i, cells := range a.cells {
		s := artrows.Share{MSub: float64(i), Pattern: artrows.HumanPattern, Amplified: artrows.AmplifiedSublexical, Cells: cells, Share: float64(cells) / 1000}
		if i == 0 {
			s.Amplified = artrows.AmplifiedNone
		} else if i == len(a.cells)-1 {
			s.Amplified = artrows.AmplifiedLexical
		}
		shares = append(shares, s, artrows.Share{MSub: s.MSub, Pattern: "HH", Amplified: s.Amplified})
	}
	r := stagetest.Run{Tables: map[string][]byte{}}
	put(t, r, artrows.Shares, shares)
	put(t, r, artrows.Scores, []artrows.Score{{Condition: "HW", Score: a.score, Ceiling: 1}, {Condition: "HN", Score: .5, Ceiling: 1}})
	put(t, r, artrows.Peaks, []artrows.Peak{
		{Condition: "HW", Node: "word", Role: artrows.RoleTarget, Value: a.score},
		{Condition: "HW", Node: "near", Role: artrows.RoleNeighbour, Value: a.neighbour},
		{Condition: "HW", Node: "item", Role: artrows.RoleItem, Value: 2},
		{Condition: "HN", Node: "near", Role: artrows.RoleNeighbour, Value: 2},
	})
	return r
}

func judge(t *testing.T, a art, seeds ...seed) stagetest.Run {
	runs := []stagetest.Run{a.run(t)}
	for i, s := range seeds {
		runs = append(runs,
			s.alpha.run(t, n400rows.Replicate{Seed: int32(i + 1), Network: n400rows.Alpha}),
			s.control.run(t, n400rows.Replicate{Seed: int32(i + 1), Network: n400rows.Control}))
	}
	return claimsOf(t, runs)
}

func TestEachCriterionCanFail(t *testing.T) {
	const unlearned = "learns fails, wave not judged, repetition not judged, needs_alpha not judged, frequency_domain not judged, neighbourhood not judged"
	types := func(s *seed, types ...n400rows.Type) { s.alpha.types, s.control.types = types, types }
	for i, c := range []struct {
		change func(*seed, *art)
		want   string // the claims that do not hold
	}{
		{func(*seed, *art) {}, ""},
		{func(s *seed, _ *art) { s.alpha.meanings = 74 }, unlearned},
		{func(s *seed, _ *art) { s.alpha.spellings = 72 }, unlearned},
		{func(s *seed, _ *art) { s.alpha.items, s.alpha.spellings, s.alpha.meanings = 300, 285, 292 }, unlearned},
		{func(s *seed, _ *art) { s.alpha.items, s.alpha.spellings, s.alpha.meanings = 300, 285, 293 }, ""},
		{func(s *seed, _ *art) { s.control.meanings = 74 }, "needs_alpha not judged"},
		{func(s *seed, _ *art) { s.alpha.peakStep = 7 }, "wave fails"},
		{func(s *seed, _ *art) { s.alpha.peakStep = 11 }, ""},
		{func(s *seed, _ *art) { s.alpha.peakStep = 12 }, "wave fails"},
		{func(s *seed, _ *art) { s.alpha.end = .31 }, "wave fails"},
		{func(s *seed, _ *art) { s.alpha.blank = .051 }, "wave fails"},
		{func(s *seed, _ *art) { s.alpha.window = 0 }, "repetition fails"},
		{func(s *seed, _ *art) { s.alpha.t = 2.19 }, "repetition fails"},
		{func(s *seed, _ *art) { s.alpha.whole = 15 }, "needs_alpha fails"},
		{func(s *seed, _ *art) { s.alpha.whole, s.control.whole = 50, 15.1 }, "needs_alpha fails"},
		{func(s *seed, _ *art) { s.control.whole = -15.1 }, "needs_alpha fails"},
		{func(s *seed, _ *art) { s.alpha.rise = 0 }, "frequency_domain fails"},
		{func(s *seed, _ *art) { s.alpha.first = .1 }, "neighbourhood fails"},
		{func(s *seed, _ *art) { types(s, n400rows.Word, n400rows.Pseudoword, n400rows.Illegal) }, "neighbourhood not applicable"},
		{func(s *seed, _ *art) { types(s); s.alpha.blank = 1 },
			"wave fails, repetition not applicable, needs_alpha not applicable, frequency_domain not applicable, neighbourhood not applicable"},
		{func(_ *seed, a *art) { a.score, a.neighbour = .19, 0 }, "resonance fails"},
		{func(_ *seed, a *art) { a.score = 1.01 }, "resonance fails"},
		{func(_ *seed, a *art) { a.neighbour = .21 }, "resonance fails"},
		{func(_ *seed, a *art) { a.cells = []int32{49, 51, 52, 48} }, "reversal fails"},
		{func(_ *seed, a *art) { a.cells[2] = 51 }, "amplification fails"},
		{func(_ *seed, a *art) { a.cells[3] = 50 }, "amplification fails"},
		{func(_ *seed, a *art) { a.cells = a.cells[:1] }, "amplification not applicable"},
	} {
		s, a := narrowPass()
		c.change(&s, &a)
		rows := stagetest.Rows(t, judge(t, a, s), claimrows.Claims)
		var got []string
		for _, row := range rows {
			if _, name, _ := strings.Cut(row.Claim, "."); row.Verdict != claimrows.Holds {
				got = append(got, name+" "+string(row.Verdict))
			}
		}
		if len(rows) != 9 || strings.Join(got, ", ") != c.want {
			t.Errorf("case %d: of %d claims %q, want %q", i, len(rows), got, c.want)
		}
	}
}

func TestOverSeeds(t *testing.T) {
	s, a := narrowPass()
	seeds := []seed{s, s, s}
	seeds[0].alpha.window, seeds[1].alpha.window, seeds[2].alpha.window = 40, -10, 30
	seeds[2].alpha.meanings = 0
	run := judge(t, a, seeds...)

	var tallies, verdicts []string
	for _, c := range stagetest.Rows(t, run, claimrows.Claims)[:3] {
		tallies = append(tallies, fmt.Sprint(c.Verdict, " ", c.Held, "/", c.Of))
	}
	for _, v := range stagetest.Rows(t, run, claimrows.Verdicts) {
		if v.Claim == "n400.repetition" {
			verdicts = append(verdicts, fmt.Sprint(v.Seed, " ", v.Verdict))
		}
	}
	if diff := cmp.Diff([]string{"mixed 2/3", "holds 2/2", "mixed 1/2", "1 holds", "2 fails", "3 not judged"}, slices.Concat(tallies, verdicts)); diff != "" {
		t.Error(diff)
	}

	figures := stagetest.Rows(t, run, claimrows.Evidence)
	// 20 ± 4.30265 × √700 / √3, with t from a printed table.
	want := claimrows.Figure{
		Claim: "n400.repetition", Quantity: "reduction in the window", Group: "illegal", Network: "alpha", Mean: 20, Low: -45.7241, High: 85.7241, N: 3, Unit: "%",
	}
	if !slices.Contains(figures, want) {
		t.Errorf("the evidence lacks %+v: %+v", want, figures)
	}
	headlines := map[[2]string]int{}
	for _, f := range figures {
		if f.Headline {
			headlines[[2]string{f.Claim, f.Network}]++
		}
	}
	for key, count := range headlines {
		if count != 1 || len(headlines) != 6*2+3 {
			t.Errorf("%v has %d headlines, and %d have any", key, count, len(headlines))
		}
	}
}
