package erp

import (
	"math"

	"example.org/repro/simkernel/fmath"
	"example.org/repro/simkernel/isa"
)

// row is how many items are simulated together, as a block. A unit's values for them, its row, are adjacent.
// The equations themselves are in simkernel/gen, which writes the kernels.
const row = 16

func newRows(n int) []float32 { return make([]float32, n*row) }

func fill(values []float32, x float32) []float32 {
	for i := range values {
		values[i] = x
	}
	return values
}

// setLane writes one item's pattern into a block's rows.
func setLane(rows []float32, lane int, pattern []float32) {
	for unit, x := range pattern {
		rows[unit*row+lane] = x
	}
}

// A history holds a layer's rows for every step from 0, or only for the last two.
type history struct {
	values []float32
	stride int // from step to step
	mask   int
}

// lastTwo, as the length of a history, makes steps take turns in two places.
const lastTwo = -1

func newHistory(units, steps int) history {
	// With an even number of rows, a unit's steps would compete for the same few lines of the CPU's cache.
	h := history{stride: (units | 1) * row, mask: -1}
	if steps == lastTwo {
		steps, h.mask = 1, 1
	}
	h.values = make([]float32, (steps+1)*h.stride)
	return h
}

// at returns the rows that start at step t.
func (h *history) at(t int) []float32 { return h.values[(t&h.mask)*h.stride:] }

// A layer simulates one block of items.
type layer struct {
	wiring
	units   int
	links   []link        // from other layers
	input   *packedMatrix // from the input, if it reads that instead
	net     []float32     // Σ w a of the current step
	state   []float32     // u, c, the envelope and the inhibitory unit
	step    forwardStep   // its constants, weights and state
	atRest  timer
	backend isa.Backend

	output, slope, elbow history
}

// A timer is a unit's clock c, with fading = α exp(-c/T).
type timer struct{ c, fading float32 }

type link struct {
	from    *layer
	weights *packedMatrix
}

// newLayers wires up layers that keep so many steps. They share w's memory, and refresh follows its changes.
// A layer may also read those in outside.
func newLayers(c Config, phase Phase, wirings []wiring, w Weights, steps int, outside ...*layer) []*layer {
	var layers []*layer
	named := map[Layer]*layer{}
	for _, l := range outside {
		named[l.name] = l
	}
	for i, wiring := range wirings {
		d := c.dynamics(phase)
		if i == targetLayer {
			d.Integration = d.OutputIntegration
		}
		named[wiring.name] = newLayer(c, d, wiring, w, steps)
		layers = append(layers, named[wiring.name])
	}
	for _, l := range layers {
		for _, source := range l.sources {
			if weights := pack(w[Projection{source, l.name}], false); source == Input {
				l.input = weights
			} else {
				l.links = append(l.links, link{named[source], weights})
			}
		}
	}
	return layers
}

func newLayer(c Config, d Dynamics, wiring wiring, w Weights, steps int) *layer {
	n := c.Sizes.Of(wiring.name)
	l := &layer{
		wiring: wiring, units: n, net: newRows(n), state: newRows(3*n + 3), backend: isa.Active(),
		output: newHistory(n, steps), slope: newHistory(n, steps), elbow: newHistory(1, steps),
	}
	l.step = forwardStep{
		units: n, net: l.net,
		potential: l.state[:n*row], clock: l.state[n*row : 2*n*row], fading: l.state[2*n*row : 3*n*row], inh: l.state[3*n*row:],
		b: w[Projection{Bias, l.name}].Values, q: make([]float32, n), e: make([]float32, n),
		integration: float32(d.Integration), retention: float32(1 - d.Integration), clamp: float32(c.Clamp),
		threshold: float32(d.Alpha.Threshold), decay: float32(fmath.Exp(-1 / d.Alpha.Peak)),
		maxFactor: math.MaxFloat32,
		inhRate:   float32(c.Inhibition.Rate), elbow: float32(c.Inhibition.Elbow), elbowSlope: float32(c.Inhibition.Slope),
	}
	l.setEnvelope(c, d.Alpha)
	if l.inhibited {
		l.step.q, l.step.e = w[Projection{Inh, l.name}].Values, w[Projection{l.name, Inh}].Values
	}
	l.reset()
	return l
}

func (l *layer) setEnvelope(c Config, alpha Alpha) {
	l.atRest = timer{0, float32(alpha.Scale)}
	switch {
	case c.Envelope == EnvelopeNone:
		l.step.none = true
	case c.Clock == ClockRunning:
		l.step.running = true
	default:
		l.step.gated, l.atRest = true, timer{1, l.atRest.fading * l.step.decay}
	}
	if c.Envelope == EnvelopePrinted {
		l.step.maxFactor = 1
	}
	if c.Envelope == EnvelopeFloored {
		l.step.minEnvelope = l.step.threshold
	}
}

// refresh catches up with changes to the weights.
func (l *layer) refresh() {
	if l.input != nil {
		l.input.refresh()
	}
	for _, link := range l.links {
		link.weights.refresh()
	}
}

// reset returns to the start of a trial.
func (l *layer) reset() {
	clear(l.state)
	fill(l.step.clock, l.atRest.c)
	fill(l.step.fading, l.atRest.fading)
	clear(l.output.at(0)[:l.units*row])
}

// show holds a block's input patterns before the layer that reads them.
func (l *layer) show(input []float32) { l.input.multiply(l.backend, l.net, input, true) }

// advance computes step t from the outputs of step t-1.
func (l *layer) advance(t int) {
	l.gather(t)
	l.fire(t)
}

// gather sums the net input from other layers.
func (l *layer) gather(t int) {
	for i, link := range l.links {
		if t == 1 {
			clear(l.net)
		} else {
			link.weights.multiply(l.backend, l.net, link.from.output.at(t-1), i == 0)
		}
	}
}

func (l *layer) fire(t int) {
	l.step.output, l.step.slope, l.step.elbowOut = l.output.at(t), l.slope.at(t), l.elbow.at(t)
	l.step.run(l.backend)
}
