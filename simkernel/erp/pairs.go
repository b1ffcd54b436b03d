package erp

import (
	"context"
	"errors"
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
}

// At returns a semantic unit's output at a step (from 1) of the trial of Pairs[i].
func (a *Activity) At(i, step, unit int) float32 { return 0 }

// RunPairs runs each pair from rest with frozen weights, those of both phases. It returns the simulated ERP,
// the mean output of the semantic units, as serp[pair][step-1]. A trial's result does not depend on the other trials.
//
// If observe is not nil it sees every trial once, a few at a time and in a fixed order that is not that of pairs.
// The activity is valid only during the call.
func RunPairs(ctx context.Context, c Config, w Weights, inputs [][]float32, pairs []Pair, t Timing, observe func(*Activity)) ([][]float32, error) {
	return nil, errors.ErrUnsupported
}

// RunBlank returns the simulated ERP at each of so many steps without input.
func RunBlank(c Config, w Weights, steps int) ([]float32, error) {
	return nil, errors.ErrUnsupported
}
