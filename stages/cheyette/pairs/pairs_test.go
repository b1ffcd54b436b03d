package pairs

import (
	"math"
	"slices"
	"strings"
	"testing"

	"example.org/repro/simkernel/cheyette"
	"example.org/repro/simkernel/probe"
	"example.org/repro/stages/cheyette/cheyrows"
	"example.org/repro/stages/cheyette/internal/network"
	"example.org/repro/stages/cheyette/lexicon"
	"example.org/repro/stages/cheyette/train"
	"example.org/repro/stages/internal/stagetest"
	"example.org/repro/stages/wordlist/item"
)

// alone runs one pair in one lane, and measures the word that starts after a tick.
func alone(r *cheyette.Reader, prime, target cheyrows.Word, onset int) (n400 float64, right bool) {
	r.Reset()
	var wave []float32
	for tick := 1; tick <= onset+16; tick++ {
		r.Show(0, item.Pattern(map[int]string{-1: prime.Input, 1: target.Input}[max(-1, min(1, tick-17))]))
		wave = append(wave, r.Step()[0])
	}
	sought := wave[onset+3 : onset+15]
	peak := onset + 3 + slices.Index(sought, slices.Max(sought))
	units := map[byte][]float32{}
	for unit, bit := range []byte(target.Meaning) {
		units[bit] = append(units[bit], r.Outputs(cheyette.Semantics)[unit*cheyette.Lanes])
	}
	return float64(wave[peak-1]+wave[peak]+wave[peak+1]) / 3, slices.Min(units['1']) > slices.Max(units['0'])
}

func TestResponsesAreTheMeansOfSinglePairs(t *testing.T) {
	set := stagetest.Set{"cheyette.words": "20", "cheyette.semantic_units": "20", "cheyette.hidden": "30", "cheyette.cleanup": "5", "cheyette.pairs": "9000"}
	run := stagetest.Run{Seed: 1, Network: cheyrows.Fatigue}.Then(t, set, lexicon.Stage, train.Stage, Stage)
	config, weights, err := network.Params{Fatigue: .2, Elbow: .15}.Read(stagetest.Env(t, Stage, run))
	if err != nil {
		t.Fatal(err)
	}
	reader, words := cheyette.NewReader(config, weights, &probe.Probe{}), stagetest.Rows(t, run, cheyrows.Words)
	conditions, outcomes := map[cheyrows.Condition]bool{}, map[bool]bool{}
	for _, got := range stagetest.Rows(t, run, cheyrows.Responses) {
		target := words[slices.IndexFunc(words, func(w cheyrows.Word) bool { return w.Item == got.Target })]
		var primes, rights int32
		sum := 0.
		for _, prime := range append(words, cheyrows.Word{}) {
			shared, onset := 0, 17
			for unit := range prime.Meaning {
				shared += strings.Count(prime.Meaning[unit:unit+1]+target.Meaning[unit:unit+1], "11")
			}
			same, associated := prime == target, prime.Associates == target.Item
			plain := !same && !associated && prime.Item != ""
			if !map[cheyrows.Condition]bool{
				cheyrows.Repeated: same, cheyrows.Unprimed: same, cheyrows.AfterBlank: prime.Item == "", cheyrows.Unrepeated: plain || associated,
				cheyrows.Unrelated: plain && shared == 0, cheyrows.Semantic: plain && shared > 0, cheyrows.Associated: associated && shared == 0,
				cheyrows.OneShared: plain && shared == 1, cheyrows.TwoShared: plain && shared == 2,
			}[got.Condition] {
				continue
			}
			if got.Condition == cheyrows.Unprimed {
				onset = 0
			}
			n400, right := alone(reader, prime, target, onset)
			primes, sum, outcomes[right], conditions[got.Condition] = primes+1, sum+n400, true, true
			if right {
				rights++
			}
		}
		if got.Primes != primes || got.Right != rights || math.Abs(float64(got.N400)-sum/float64(primes)) > 1e-5 {
			t.Errorf("%+v, want %d primes, %d right and %v", got, primes, rights, sum/float64(primes))
		}
	}
	if len(conditions) != len(cheyrows.Conditions) || len(outcomes) != 2 {
		t.Errorf("only %v and %v came up", conditions, outcomes)
	}
}
