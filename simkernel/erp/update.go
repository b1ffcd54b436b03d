package erp

import (
	"math"
	"slices"

	"example.org/repro/simkernel/isa"
)

// parameters are a network's weights, and what it takes to train those of one phase.
type parameters struct {
	weights  Weights
	sums     map[Projection][]float32 // for each trained weight a row, whose lanes add up to its gradient
	updates  []deltaBarDelta          // one for each trained projection
	gradient sumLanes                 // from all sums to all updates
	faults   []float32
	backend  isa.Backend
}

func trainedProjections(phase Phase) []Projection {
	return slices.DeleteFunc(phase.Projections(), func(p Projection) bool { return p.From == Inh })
}

// newParameters copies w. The kernels take 16 weights at a time, so each trained projection is padded with zeros.
func newParameters(phase Phase, w Weights, t Training) *parameters {
	p := &parameters{weights: w.clone(), sums: map[Projection][]float32{}, faults: newRows(1), backend: isa.Active()}
	trained := trainedProjections(phase)
	padded := func(p Projection) int { return (len(w[p].Values) + row - 1) / row * row }
	total := 0
	for _, projection := range trained {
		total += padded(projection)
	}
	p.gradient = sumLanes{rows: newRows(total), totals: make([]float32, total), count: total}

	at := 0
	for _, projection := range trained {
		m, n, rule := w[projection], padded(projection), t.DeltaBarDelta
		rate, low, high := t.Rate, float32(t.WeightFloor), float32(math.MaxFloat32)
		if projection.From == Bias {
			rate, low, high = t.BiasRate, -math.MaxFloat32, float32(t.BiasCeiling)
		}
		u := deltaBarDelta{
			count: n, weights: make([]float32, n), gradient: p.gradient.totals[at : at+n],
			multiplier: fill(make([]float32, n), 1), change: make([]float32, n), faults: p.faults,
			rate: float32(rate * factor(t.RateScale, projection)), low: low, high: high,
			increment: float32(rule.Increment), decay: float32(rule.Decay),
			minMultiplier: float32(rule.Min), maxMultiplier: float32(rule.Max),
		}
		p.weights[projection] = Matrix{m.From, m.To, u.weights[:copy(u.weights, m.Values)]}
		p.sums[projection] = p.gradient.rows[at*row : (at+n)*row]
		p.updates = append(p.updates, u)
		at += n
	}
	return p
}

// update uses up the summed gradient to change the weights.
func (p *parameters) update() {
	p.gradient.run(p.backend)
	for i := range p.updates {
		p.updates[i].run(p.backend)
	}
}

func (p *parameters) finite() bool {
	return !slices.ContainsFunc(p.faults, func(x float32) bool { return x != 0 })
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
