package erp

import (
	"math"
	"math/rand/v2"
	"slices"

	"example.org/repro/simkernel/rng"
)

// Adam trains on mini-batches by the rule of Kingma and Ba (2015), which learns long lists that the paper's does not.
// Its rate falls to 0 over the last third of the epochs, wherever a goal puts their end.
type Adam struct {
	Batch int    // examples for each update, rounded up to a multiple of 16
	Seed  uint64 // decides their order
}

const (
	adamMeanRate   = .1  // 1 - β₁
	adamSquareRate = .01 // 1 - β₂
)

type adam struct {
	Adam
	parameters *parameters
	batch      *batch
	steps      []adamStep // one for each trained projection
	blocks     []block    // in the order of this epoch
	order      *rand.Rand

	meanUnfilled, squareUnfilled float64 // β₁ and β₂ to the power of updates
}

func newAdam(p *parameters, b *batch, t Training) *adam {
	a := &adam{
		Adam: *t.Adam, parameters: p, batch: b, blocks: slices.Clone(b.blocks), order: rng.Stream(t.Adam.Seed, "batches"),
		meanUnfilled: 1, squareUnfilled: 1,
	}
	for _, u := range p.updates { // the means take the place of delta-bar-delta's memory
		clear(u.multiplier)
		a.steps = append(a.steps, adamStep{
			count: u.count, weights: u.weights, gradient: u.gradient, faults: u.faults, low: u.low, high: u.high,
			mean: u.change, square: u.multiplier, meanRate: adamMeanRate, squareRate: adamSquareRate,
		})
	}
	return a
}

// epoch trains at a share of the rate, and returns the number of updates.
func (a *adam) epoch(share float64) int {
	p := a.parameters
	a.order.Shuffle(len(a.blocks), func(i, j int) { a.blocks[i], a.blocks[j] = a.blocks[j], a.blocks[i] })
	// The batches are as equal as can be, since a small one would move the weights as far as a full one.
	perBatch := (a.Batch + row - 1) / row
	batches := (len(a.blocks) + perBatch - 1) / perBatch
	for n := range batches {
		a.batch.addGradient(a.blocks[n*len(a.blocks)/batches : (n+1)*len(a.blocks)/batches])
		p.gradient.run(p.backend)
		a.meanUnfilled = max(0x1p-60, float64(a.meanUnfilled*(1-adamMeanRate)))
		a.squareUnfilled = max(0x1p-60, float64(a.squareUnfilled*(1-adamSquareRate)))
		factor := float32(share * math.Sqrt(1-a.squareUnfilled) / (1 - a.meanUnfilled))
		for i := range a.steps {
			a.steps[i].rate = p.updates[i].rate * factor
			a.steps[i].run(p.backend)
		}
	}
	return batches
}
