package claims_test

import (
	"os"
	"reflect"
	"testing"

	"example.org/repro/results/claimrows"
	"example.org/repro/stages/internal/stagetest"
	"example.org/repro/stages/n400/bins"
	"example.org/repro/stages/n400/claims"
	"example.org/repro/stages/n400/lexicon"
	"example.org/repro/stages/n400/n400rows"
	"example.org/repro/stages/n400/pairs"
	"example.org/repro/stages/n400/pretrain"
	"example.org/repro/stages/n400/train"
)

func TestAFifthOfTheScheduleShowsTheEffects(t *testing.T) {
	var runs []stagetest.Run
	for _, network := range n400rows.Networks {
		runs = append(runs, stagetest.Run{Seed: 1, Network: string(network)}.Then(t, stagetest.Set{"pretrain.epochs": "4000", "train.epochs": "3000"},
			lexicon.Stage, pretrain.Stage, train.Stage, pairs.Stage, bins.Stage))
	}
	checkEffects(t, claimsOf(t, runs))
}

func TestTheGoldenRunShowsTheEffects(t *testing.T) {
	golden := stagetest.Run{Tables: map[string][]byte{}}
	for _, name := range []string{claimrows.Claims.Name(), claimrows.Evidence.Name()} {
		var err error
		if golden.Tables[name], err = os.ReadFile("../../golden/tables/" + name + ".arrow"); err != nil {
			t.Fatal(err)
		}
	}
	checkEffects(t, golden)
}

// A direction alone would let many faults through, so this asks for the sizes that an independent implementation finds.
func checkEffects(t *testing.T, run stagetest.Run) {
	for _, c := range stagetest.Rows(t, run, claimrows.Claims)[:6] {
		if c.Verdict != claimrows.Holds {
			t.Errorf("%s: %s", c.Claim, c.Verdict)
		}
	}
	least := map[string]float64{"reduction in the window": 35, "reduction over the whole item": 35, "least rise of the lowest bin's share": .04}
	checked := 0
	for _, f := range stagetest.Rows(t, run, claimrows.Evidence) {
		if want, ok := least[f.Quantity]; ok && f.Network == string(n400rows.Alpha) {
			if checked++; !(f.Mean >= want) {
				t.Errorf("%s, %s: %v, want at least %v", f.Quantity, f.Group, f.Mean, want)
			}
		}
	}
	if checked != 4*4 { // two claims show the whole item
		t.Errorf("%d figures were checked", checked)
	}
}

func claimsOf(t *testing.T, runs []stagetest.Run) stagetest.Run {
	env := stagetest.Env(t, claims.Stage, runs...)
	if err := claims.Stage.Run(env, reflect.ValueOf(claims.Params{})); err != nil {
		t.Fatal(err)
	}
	return stagetest.Run{Tables: env.Tables}
}
