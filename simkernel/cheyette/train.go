package cheyette

import (
	"context"
	"errors"
	"math"
	"slices"
)

// Training is a recipe. The rate is Rate for the first third of the pairs, and then two thirds and one third of it.
type Training struct {
	Pairs int
	Batch int // pairs whose gradients are summed for an update, at most Lanes
	Rate  float64
	// Adam chooses the rule of Kingma and Ba (2015) over plain descent.
	Adam bool
	// Inhibition lets the weights and biases into inhibitory units learn too.
	Inhibition bool

	Next     func() Pair
	Progress func(done, total int)
}

const (
	adamMeanRate, adamSquareRate, adamEpsilon = .1, .001, 1e-6
	// Cleanup units learn at 0.001 in place of 0.015 for the first 100,000 of 750,000 pairs.
	slowCleanupRate, slowCleanupShare = 1. / 15, 2. / 15
)

// ErrDiverged says that training gave a weight that is not finite.
var ErrDiverged = errors.New("a weight grew beyond all bounds")

// Train returns the weights that a network learns from those of start.
func Train(ctx context.Context, c Config, start Weights, t Training) (Weights, error) {
	w := slices.Clone(start)
	for i, l := range w {
		w[i].Values = append(make([]float32, 0, padded(l.size())), l.Values...)
	}
	s, faults := newLearner(c, w, t.Inhibition), newRows(1)
	steps := map[*link]*adamStep{}
	for l, gradient := range s.gradients {
		n := padded(len(l.weights))
		steps[l] = &adamStep{
			count: n, weights: l.weights[:n], gradient: gradient, faults: faults, mean: make([]float32, n), square: make([]float32, n),
			meanRate: adamMeanRate, squareRate: adamSquareRate, epsilon: adamEpsilon,
		}
		steps[l].low, steps[l].high = l.bounds()
	}

	pairs := make([]Pair, t.Batch)
	meanUnfilled, squareUnfilled := 1., 1. // β₁ and β₂ to the power of the updates
	for done := 0; done < t.Pairs; {
		pairs = pairs[:min(t.Batch, t.Pairs-done)]
		for i := range pairs {
			pairs[i] = t.Next()
		}
		s.learn(pairs)
		done += len(pairs)

		meanUnfilled = max(0x1p-60, float64(meanUnfilled*(1-adamMeanRate)))
		squareUnfilled = max(0x1p-60, float64(squareUnfilled*(1-adamSquareRate)))
		for l, u := range steps { // in any order, since each link has its own numbers
			if t.Adam {
				u.rate = float32(t.rate(l, done) * math.Sqrt(1-squareUnfilled) / (1 - meanUnfilled))
				u.run(s.backend)
			} else {
				(&descend{
					count: u.count, weights: u.weights, gradient: u.gradient, faults: faults, low: u.low, high: u.high, rate: float32(t.rate(l, done)),
				}).run(s.backend)
			}
		}
		if slices.ContainsFunc(faults, func(x float32) bool { return x != 0 }) {
			return nil, ErrDiverged
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		t.Progress(done, t.Pairs)
	}
	return w, nil
}

// rate is that of a link's update after so many pairs.
func (t Training) rate(l *link, done int) float64 {
	if l.to.Kind == Cleanup && float64(done) <= slowCleanupShare*float64(t.Pairs) {
		return t.Rate * slowCleanupRate
	}
	return t.Rate * float64(3-3*(done-1)/t.Pairs) / 3
}

// bounds keep each weight's sign.
func (l *link) bounds() (low, high float32) {
	switch {
	case l.from.Name == bias:
		return -math.MaxFloat32, math.MaxFloat32
	case l.from.Kind == Inhibitory:
		return -math.MaxFloat32, 0
	}
	return 0, math.MaxFloat32
}
