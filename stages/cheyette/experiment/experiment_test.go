package experiment

import (
	"math"
	"testing"

	"example.org/repro/stages/cheyette/cheyrows"
	"example.org/repro/stages/cheyette/lexicon"
	"example.org/repro/stages/cheyette/pairs"
	"example.org/repro/stages/cheyette/train"
	"example.org/repro/stages/internal/stagetest"
)

func TestOwnTrialsAgreeWithTheTestOfAllPairs(t *testing.T) {
	set := stagetest.Set{"lexicon.file": "cat\ndog\nmouse\n", "cheyette.hidden": "12", "cheyette.cleanup": "3", "cheyette.pairs": "4000"}
	trained := stagetest.Run{Seed: 2, Network: cheyrows.Fatigue}.Then(t, set, lexicon.Stage, train.Stage, pairs.Stage)
	want := map[cheyrows.Condition]float64{}
	for _, r := range stagetest.Rows(t, trained, cheyrows.Responses) {
		if r.Target == "dog" {
			want[r.Condition] = float64(r.N400)
		}
	}
	compared := 0
	for _, design := range []stagetest.Set{
		{"pairs.file": "prime,target,condition\ndog,dog,repeated\n,dog,after a blank\ncat,dog,unrepeated\nmouse,dog,unrepeated\n"},
		{"pairs.file": "target,condition\ndog,unprimed\n", "pairs.sequence": "target"},
	} {
		for _, a := range stagetest.Rows(t, trained.Then(t, set.With(design), Stage), Tables.Amplitudes) {
			if a.Measure != "peak" {
				continue
			}
			if compared++; math.Abs(float64(a.Mean)-want[cheyrows.Condition(a.Condition)]) > 1e-5 {
				t.Errorf("%s: %v, want %v", a.Condition, a.Mean, want[cheyrows.Condition(a.Condition)])
			}
		}
	}
	if compared != 4 {
		t.Errorf("%d conditions were compared", compared)
	}
}

func TestOnlyTheTrainedTimingIsTaken(t *testing.T) {
	design := func(row string) stagetest.Set {
		return stagetest.Set{"pairs.sequence": "first,prime,target", "pairs.file": "first,prime,target,prime_steps,prime_gap\n" + row}
	}
	for row, fault := range map[string]string{
		"bat,dog,pin,16,0": "has 0 blank steps", "bat,dog,pin,16,5": "has 5 blank steps", "bat,,pin,16,1": "has 18 blank steps",
		"bat,dog,pin,4,1": "a prime for 4 steps", ",,pin,16,1": "starts with 34 blank steps",
	} {
		stagetest.Refuses(t, design(row), Stage, fault, "cheyette.any_timing")
		if err := stagetest.Validate(design(row).With(stagetest.Set{"cheyette.any_timing": "true"}), Stage); err != nil {
			t.Error(err)
		}
	}
	for _, row := range []string{"bat,dog,pin,16,1", ",dog,pin,30,1"} {
		if err := stagetest.Validate(design(row), Stage); err != nil {
			t.Error(err)
		}
	}
}
