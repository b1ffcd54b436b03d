package erp

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.org/repro/simkernel/isa/isatest"
	"example.org/repro/simkernel/rng"
)

// randomPairs has more primes than fit in a block, each with its own number of targets.
func randomPairs(s Sizes) (inputs [][]float32, pairs []Pair) {
	for _, e := range randomExamples(s, 21) {
		inputs = append(inputs, e.Input)
	}
	stream := rng.Stream(1, "pairs")
	for range 70 {
		pairs = append(pairs, Pair{stream.IntN(len(inputs)), stream.IntN(len(inputs))})
	}
	return inputs, pairs
}

func TestPairsMatchTheReference(t *testing.T) {
	sizes := Sizes{7, 6, 11, 9, 4}
	inputs, pairs := randomPairs(sizes)
	hold := func(input []float32, steps int) [][]float32 { return slices.Repeat([][]float32{input}, steps) }
	blank := make([]float32, sizes.Input)
	timings := []Timing{DefaultTiming(), {Item: 5}, {Item: 7, Gap: 4, Tail: 2}, {Item: 1, Gap: 9, Tail: 1}}
	for i, reading := range readings {
		timing := timings[i%len(timings)]
		c, w := lively(sizes, reading)
		r := newReference(c, w)
		var want []trace
		for _, p := range pairs {
			shown := slices.Concat(hold(inputs[p.Prime], timing.Item), hold(blank, timing.Gap), hold(inputs[p.Target], timing.Item), hold(blank, timing.Tail))
			want = append(want, r.run(shown, nil))
		}
		compareWave := func(t *testing.T, serp []float32, want trace) {
			for step, state := range want[1:] {
				sum := 0.0
				for _, a := range state[Semantics].a {
					sum += a
				}
				near(t, float64(serp[step]), sum/float64(sizes.Semantics), 1e-5, timing, "sERP at step", step+1)
			}
		}
		isatest.Each(t, func(t *testing.T) {
			seen := make([]int, len(pairs))
			serp := must(RunPairs(t.Context(), c, w, inputs, pairs, timing, func(a *Activity) {
				for i, pair := range a.Pairs {
					seen[pair]++
					for step := 1; step <= timing.Steps(); step++ {
						for unit, want := range want[pair][step][Semantics].a {
							near(t, float64(a.At(i, step, unit)), want, 1e-5, timing, pair, step, unit)
						}
					}
				}
			}))
			for i := range pairs {
				compareWave(t, serp[i], want[i])
				near(t, float64(seen[i]), 1, 0, "observations of pair", i)
			}
			compareWave(t, must(RunBlank(c, w, 16)), r.run(hold(blank, 16), nil))
		})
	}
}

func TestATrialDoesNotDependOnTheOthers(t *testing.T) {
	c, w := lively(Sizes{7, 6, 11, 9, 4}, gated)
	inputs, pairs := randomPairs(c.Sizes)
	for i, together := range must(RunPairs(t.Context(), c, w, inputs, pairs, DefaultTiming(), nil)) {
		if alone := must(RunPairs(t.Context(), c, w, inputs, pairs[i:i+1], DefaultTiming(), nil)); !slices.Equal(alone[0], together) {
			t.Errorf("pair %d alone gives other bits", i)
		}
	}
}

func TestALongTailStaysOutOfTheDenormalRange(t *testing.T) {
	o := loadOracle(t)
	timing := Timing{Item: 16, Tail: 1500}
	must(RunPairs(t.Context(), oracleConfig(), o.weights, o.inputs, []Pair{{0, 1}}, timing, func(a *Activity) {
		for unit := range a.units {
			if x := a.At(0, timing.Steps(), unit); x < 1e-30 {
				t.Errorf("unit %d has decayed to %v", unit, x)
			}
		}
	}))
}

func TestHistogramCountsEachValueOnce(t *testing.T) {
	c, w := lively(Sizes{7, 6, 11, 9, 4}, gated)
	inputs, pairs := randomPairs(c.Sizes)
	groupOf, spans := make([]int, len(pairs)), []Span{{7, 11}, {10, 33}, {50, 50}}
	for i := range groupOf {
		groupOf[i] = i%4 - 1
	}
	got, want := NewHistogram(840, 3, groupOf, spans), NewHistogram(840, 3, nil, spans)
	must(RunPairs(t.Context(), c, w, inputs, pairs, DefaultTiming(), func(a *Activity) {
		got.Add(a)
		for i, pair := range a.Pairs {
			for s, span := range spans {
				for step := span.First; step <= span.Last && groupOf[pair] >= 0; step++ {
					for unit := range c.Sizes.Semantics {
						exact := new(big.Rat).SetFloat64(float64(a.At(i, step, unit)))
						exact.Mul(exact, big.NewRat(840, 1))
						want.Counts[groupOf[pair]][s][new(big.Int).Quo(exact.Num(), exact.Denom()).Int64()]++
					}
				}
			}
		}
	}))
	if !reflect.DeepEqual(got.Counts, want.Counts) {
		t.Error("the counts differ from those of exact arithmetic")
	}
}

func TestHistogramEdges(t *testing.T) {
	// The float32 nearest to .7 lies below it, and its product with 10 rounds up to 7 in float32.
	for value, level := range map[float32]int{0: 0, .5: 5, math.Nextafter32(.5, 0): 4, .7: 6, 1: 9, 1.5: 9, 1e30: 9} {
		a, h := Activity{Pairs: []int{0}, output: newHistory(1, 1), units: 1}, NewHistogram(10, 1, []int{0}, []Span{{1, 1}})
		a.output.at(1)[0] = value
		if h.Add(&a); h.Counts[0][0][level] != 1 {
			t.Errorf("%v was counted as %v, want level %d", value, h.Counts[0][0], level)
		}
	}
}

func TestPairErrors(t *testing.T) {
	c, w := lively(Sizes{2, 2, 2, 2, 2}, gated)
	for _, bad := range []struct {
		input  []float32
		pair   Pair
		timing Timing
		want   string
	}{
		{[]float32{1}, Pair{}, DefaultTiming(), "item 1 has 1 inputs"},
		{[]float32{1, 0}, Pair{0, 1}, DefaultTiming(), "pair 1 names an item"},
		{[]float32{1, 0}, Pair{}, Timing{Gap: -1}, "negative"},
		{[]float32{1, float32(math.NaN())}, Pair{}, DefaultTiming(), "not finite at step 3"},
	} {
		_, err := RunPairs(t.Context(), c, w, [][]float32{bad.input}, []Pair{bad.pair}, bad.timing, nil)
		if !strings.Contains(fmt.Sprint(err), bad.want) {
			t.Errorf("got %v, want %q", err, bad.want)
		}
	}
}
