package erp

import (
	"math"
	"slices"
)

// A reference is the model in plain float64, one item at a time, as its equations are printed.
// It shares no arithmetic with the kernels.
type reference struct {
	Config
	w map[Projection][]float64
}

// unitState is a layer at one step.
type unitState struct {
	u, c, s, v, a []float64
	z, m          float64
}

// A trace is every layer's state at every step from 0.
type trace []map[Layer]*unitState

var allLayers = slices.Concat(Early.layers(), Late.layers())

func newReference(c Config, w Weights) reference {
	r := reference{c, map[Projection][]float64{}}
	for p, m := range w {
		r.w[p] = widen(m.Values)
	}
	return r
}

func widen(values []float32) []float64 {
	wide := make([]float64, len(values))
	for i, x := range values {
		wide[i] = float64(x)
	}
	return wide
}

func (r reference) unit(l Layer) (d float64, alpha Alpha) {
	dynamics := r.Late
	if l == Hidden1 || l == Autoencoder {
		dynamics = r.Early
	}
	if l == Autoencoder || l == Semantics {
		return dynamics.OutputIntegration, dynamics.Alpha
	}
	return dynamics.Integration, dynamics.Alpha
}

func (r reference) envelope(p Alpha, c float64) float64 {
	switch v := p.Scale * math.Exp(-c/p.Peak); {
	case c == 0 || r.Envelope == EnvelopeNone:
		return 1
	case r.Envelope == EnvelopePrinted:
		return v
	case r.Envelope == EnvelopeFloored:
		return max(c*v, p.Threshold)
	default:
		return c * v
	}
}

// clock gives c at a step from c at the step before, which is 0 before the first.
func (r reference) clock(c float64, wasActive, isActive bool) float64 {
	switch {
	case r.Clock == ClockGated && (c == 0 || wasActive), r.Clock == ClockRunning && (c > 0 || isActive):
		return c + 1
	default:
		return c
	}
}

func (r reference) rest() map[Layer]*unitState {
	state := map[Layer]*unitState{Input: {}}
	for _, l := range allLayers {
		zeros := func() []float64 { return make([]float64, r.Sizes.Of(l.name)) }
		state[l.name] = &unitState{u: zeros(), c: zeros(), s: zeros(), v: zeros(), a: zeros()}
	}
	return state
}

// run shows one input per step. If frozen is not nil, V and the elbow's slope are those of that trace.
// An input is filed under the step before its own, where all other sources are.
func (r reference) run(inputs [][]float32, frozen trace) trace {
	steps := trace{r.rest()}
	for i, input := range inputs {
		before, now := steps[i], r.rest()
		before[Input].a = widen(input)
		for _, l := range allLayers {
			d, alpha := r.unit(l.name)
			old, next, drive := before[l.name], now[l.name], 0.0
			for j := range next.a {
				x := 0.0
				for _, source := range l.sources {
					w := r.w[Projection{source, l.name}]
					for i, a := range before[source].a {
						x += w[i*len(next.a)+j] * a
					}
				}
				if l.inhibited {
					x += r.w[Projection{Inh, l.name}][j] * old.m * old.z
					drive += r.w[Projection{l.name, Inh}][j] * old.a[j]
				}
				next.u[j] = old.u[j] + d*(x-old.u[j])
				next.s[j] = 1 / (1 + math.Exp(-min(max(next.u[j]+r.w[Projection{Bias, l.name}][j], -r.Clamp), r.Clamp)))
				next.c[j] = r.clock(old.c[j], old.s[j] > alpha.Threshold, next.s[j] > alpha.Threshold)
				if next.v[j] = r.envelope(alpha, next.c[j]); frozen != nil {
					next.v[j] = frozen[i+1][l.name].v[j]
				}
				next.a[j] = next.s[j] * next.v[j]
			}
			if next.z, next.m = old.z+r.Inhibition.Rate*(drive-old.z), 1; next.z > r.Inhibition.Elbow {
				next.m = r.Inhibition.Slope
			}
			if frozen != nil {
				next.m = frozen[i+1][l.name].m
			}
		}
		steps = append(steps, now)
	}
	return steps
}

func (r reference) trial(e Example, t Training, frozen trace) trace {
	return r.run(slices.Repeat([][]float32{e.Input}, t.Steps), frozen)
}

func (steps trace) loss(phase Phase, e Example, t Training) (loss float64) {
	for _, state := range steps[t.Steps-t.Scored+1:] {
		for j, y := range widen(e.target(phase)) {
			a := state[phase.layers()[targetLayer].name].a[j]
			loss -= y*math.Log(a) + (1-y)*math.Log(1-a)
		}
	}
	return loss
}

func (r reference) gradient(phase Phase, examples []Example, training Training) map[Projection][]float64 {
	gradient := map[Projection][]float64{}
	for _, p := range trainedProjections(phase) {
		gradient[p] = make([]float64, len(r.w[p]))
	}
	for _, e := range examples {
		r.backward(phase, e, training, gradient)
	}
	return gradient
}

func (r reference) backward(phase Phase, e Example, training Training, gradient map[Projection][]float64) {
	steps, later, h := r.trial(e, training, nil), r.rest(), map[Layer]float64{} // G is kept in the field u
	for t := training.Steps; t >= 1; t-- {
		now := r.rest()
		for index, l := range phase.layers() {
			d, _ := r.unit(l.name)
			state, z, feedback := steps[t][l.name], r.Inhibition.Rate*h[l.name], 0.0
			for j, a := range state.a {
				sum := 0.0
				if index == targetLayer && t > training.Steps-training.Scored {
					sum = float64(e.Weight) * (a - float64(e.target(phase)[j])) / max(a*(1-a), training.ErrorFloor)
				}
				for _, to := range phase.layers() {
					if w, ok := r.w[Projection{l.name, to.name}]; ok {
						dTo, _ := r.unit(to.name)
						for k, g := range later[to.name].u {
							sum += w[j*r.Sizes.Of(to.name)+k] * dTo * g
						}
					}
				}
				if l.inhibited {
					sum += r.w[Projection{l.name, Inh}][j] * z
					gradient[Projection{l.name, Inh}][j] += z * a
					feedback += r.w[Projection{Inh, l.name}][j] * d * later[l.name].u[j]
				}
				p := sum * state.v[j] * state.s[j] * (1 - state.s[j])
				now[l.name].u[j] = p + (1-d)*later[l.name].u[j]
				gradient[Projection{Bias, l.name}][j] += p
				for _, source := range l.sources {
					for i, a := range steps[t-1][source].a {
						gradient[Projection{source, l.name}][i*len(state.a)+j] += d * now[l.name].u[j] * a
					}
				}
			}
			h[l.name] = state.m*feedback + (1-r.Inhibition.Rate)*h[l.name]
		}
		later = now
	}
}
