package erp

import (
	"context"
	"fmt"
	"slices"
)

// A Pair is one trial: two items, as indices into the inputs. They are equal in a repetition.
type Pair struct{ Prime, Target int }

// Timing lays out a trial: the prime, a blank gap, the target and a blank tail.
type Timing struct {
	Item, Gap, Tail int // in steps; Item is that of the prime and of the target alike
}

// DefaultTiming returns the paper's trial of 50 steps.
func DefaultTiming() Timing { return Timing{Item: 16, Gap: 1, Tail: 17} }

// Steps returns the length of a trial.
func (t Timing) Steps() int { return 2*t.Item + t.Gap + t.Tail }

// Activity is the output of the semantic units in a few trials.
type Activity struct {
	Pairs []int // the trials, as indices into the pairs

	primeLane  []int   // where each trial's prime ran
	primeSteps int     // up to here a trial's values are in its prime's lane, and from then on in its own
	output     history // of the semantic units
	units      int
}

// lane returns where the values of trial i are at a step.
func (a *Activity) lane(i, step int) int {
	if step <= a.primeSteps {
		return a.primeLane[i]
	}
	return i
}

// At returns a semantic unit's output at a step (from 1) of the trial of Pairs[i].
func (a *Activity) At(i, step, unit int) float32 { return a.output.at(step)[unit*row+a.lane(i, step)] }

// RunPairs runs each pair from rest with frozen weights, those of both phases. It returns the simulated ERP,
// the mean output of the semantic units, as serp[pair][step-1]. A trial's result does not depend on the other trials.
//
// If observe is not nil it sees every trial once, a few at a time and in a fixed order that is not that of pairs.
// The activity is valid only during the call.
func RunPairs(ctx context.Context, c Config, w Weights, inputs [][]float32, pairs []Pair, t Timing, observe func(*Activity)) ([][]float32, error) {
	if err := checkPairs(c, w, inputs, pairs, t); err != nil {
		return nil, err
	}
	withPrime, serp := make([][]int, len(inputs)), make([][]float32, len(pairs))
	var primes []int
	for i, pair := range pairs {
		if withPrime[pair.Prime] == nil {
			primes = append(primes, pair.Prime)
		}
		withPrime[pair.Prime] = append(withPrime[pair.Prime], i)
	}

	// A block of primes runs once, and each pair goes on from a copy of its prime's state.
	r := newReader(c, w, t.Steps())
	activity := Activity{primeSteps: t.Item + t.Gap, output: r.semantics, units: c.Sizes.Semantics}
	for primes := range slices.Chunk(primes, row) {
		r.reset()
		r.present(inputs, primes, 1, t.Item, t.Gap)
		r.save()
		var trials []int
		for _, prime := range primes {
			trials = append(trials, withPrime[prime]...)
		}
		for activity.Pairs = range slices.Chunk(trials, row) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			var targets []int
			activity.primeLane = activity.primeLane[:0]
			for _, i := range activity.Pairs {
				targets = append(targets, pairs[i].Target)
				activity.primeLane = append(activity.primeLane, slices.Index(primes, pairs[i].Prime))
			}
			r.restore(activity.primeLane)
			r.present(inputs, targets, activity.primeSteps+1, t.Item, t.Tail)
			for lane, i := range activity.Pairs {
				var err error
				if serp[i], err = r.wave(func(step int) int { return activity.lane(lane, step) }); err != nil {
					return nil, fmt.Errorf("pair %d: %w", i+1, err)
				}
			}
			if observe != nil {
				observe(&activity)
			}
		}
	}
	return serp, nil
}

// RunBlank returns the simulated ERP at each of so many steps without input.
func RunBlank(c Config, w Weights, steps int) ([]float32, error) {
	if err := checkPairs(c, w, nil, nil, Timing{Tail: steps}); err != nil {
		return nil, err
	}
	r := newReader(c, w, steps)
	r.present(nil, nil, 1, 0, steps)
	return r.wave(func(int) int { return 0 })
}

func checkPairs(c Config, w Weights, inputs [][]float32, pairs []Pair, t Timing) error {
	if min(t.Item, t.Gap, t.Tail) < 0 {
		return fmt.Errorf("a duration is negative: item %d, gap %d, tail %d", t.Item, t.Gap, t.Tail)
	}
	for i, input := range inputs {
		if len(input) != c.Sizes.Input {
			return fmt.Errorf("item %d has %d inputs, but the network has %d", i+1, len(input), c.Sizes.Input)
		}
	}
	for i, pair := range pairs {
		if min(pair.Prime, pair.Target) < 0 || max(pair.Prime, pair.Target) >= len(inputs) {
			return fmt.Errorf("pair %d names an item that is not among the %d", i+1, len(inputs))
		}
	}
	return checkNetwork(c, w, Late)
}
