package bins_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.org/repro/stages/internal/stagetest"
	"example.org/repro/stages/n400/bins"
	"example.org/repro/stages/n400/n400rows"
)

func TestLevelsAtTheEdgesOfBins(t *testing.T) {
	word, illegal := n400rows.Cell{Type: n400rows.Word}, n400rows.Cell{Type: n400rows.Illegal}
	levels, err := n400rows.Levels.Encode([]n400rows.Level{
		{Cell: word, Level: 280, Count: 1}, {Cell: word, Level: 281, Count: 2}, {Cell: word, Level: 420, Count: 4}, {Cell: word, Level: 421, Count: 9},
		{Cell: illegal, Level: 1, Count: 3}, {Cell: illegal, Level: 840, Count: 1},
	})
	if err != nil {
		t.Fatal(err)
	}
	run := stagetest.Run{Tables: map[string][]byte{"levels": levels}}.Then(t, stagetest.Set{"bins.counts": "3,2,3"}, bins.Stage)
	var want []n400rows.Bin
	add := func(cell n400rows.Cell, shares ...float32) {
		for i, share := range shares {
			want = append(want, n400rows.Bin{Cell: cell, Bins: int16(len(shares)), Bin: int16(i + 1), Share: share})
		}
	}
	add(word, 7./16, 9./16)
	add(word, 1./16, 15./16, 0)
	add(illegal, .75, .25)
	add(illegal, .75, 0, .25)
	if diff := cmp.Diff(want, stagetest.Rows(t, run, n400rows.Bins)); diff != "" {
		t.Error(diff)
	}
}

func TestCountsMustDivideTheLevels(t *testing.T) {
	stagetest.Refuses(t, stagetest.Set{"bins.counts": "2,9"}, bins.Stage, "9 does not divide pairs.levels, which is 840; use 8, or set pairs.levels = 18")
	stagetest.Refuses(t, stagetest.Set{"bins.counts": "29999,29998"}, bins.Stage, "use 840")
	stagetest.Refuses(t, stagetest.Set{"bins.counts": ""}, bins.Stage, "empty")
	if err := stagetest.Validate(stagetest.Set{"bins.counts": "2,9", "pairs.levels": "18"}, bins.Stage); err != nil {
		t.Error(err)
	}
}
