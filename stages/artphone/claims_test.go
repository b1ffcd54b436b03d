package artphone

import (
	"testing"

	"example.org/repro/stages/artphone/artrows"
	"example.org/repro/stages/internal/stagetest"
)

// art is a made-up run of ARTphone.
type art struct {
	score, neighbour float32
	cells            []int32 // of 1,000: the base, the sublexical series and the lexical control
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
	stagetest.Put(t, r, artrows.Shares, shares)
	stagetest.Put(t, r, artrows.Scores, []artrows.Score{{Condition: "HW", Score: a.score, Ceiling: 1}, {Condition: "HN", Score: .5, Ceiling: 1}})
	stagetest.Put(t, r, artrows.Peaks, []artrows.Peak{
		{Condition: "HW", Node: "word", Role: artrows.RoleTarget, Value: a.score},
		{Condition: "HW", Node: "near", Role: artrows.RoleNeighbour, Value: a.neighbour},
		{Condition: "HW", Node: "item", Role: artrows.RoleItem, Value: 2},
		{Condition: "HN", Node: "near", Role: artrows.RoleNeighbour, Value: 2},
	})
	return r
}

func TestEachCriterionCanFail(t *testing.T) {
	for i, c := range []struct {
		change func(*art)
		want   string // the claims that do not hold
	}{
		{func(*art) {}, ""},
		{func(a *art) { a.score, a.neighbour = .19, 0 }, "resonance fails"},
		{func(a *art) { a.score = 1.01 }, "resonance fails"},
		{func(a *art) { a.neighbour = .21 }, "resonance fails"},
		{func(a *art) { a.cells = []int32{49, 51, 52, 48} }, "reversal fails"},
		{func(a *art) { a.cells[2] = 51 }, "amplification fails"},
		{func(a *art) { a.cells[3] = 50 }, "amplification fails"},
		{func(a *art) { a.cells = a.cells[:1] }, "amplification not applicable"},
	} {
		a := art{.21, .2, []int32{50, 51, 52, 49}} // it holds every claim, each by a small margin
		c.change(&a)
		rows := stagetest.Judge(t, Model.Paper, a.run(t))
		if got := stagetest.Doubts(t, rows); len(rows.Claims) != 3 || got != c.want {
			t.Errorf("case %d: %q, want %q", i, got, c.want)
		}
	}
}

func TestAFailureSaysWhichPartFailed(t *testing.T) {
	got := stagetest.Judge(t, Model.Paper, art{.21, .2, []int32{50, 190, 180, 49}}.run(t)).Claims[2].Reason
	if want := "Here LH's share goes from 19.0% to 18.0% as m_sub rises to 2."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
