package cheyette

import (
	"example.org/repro/simkernel/isa"
	"example.org/repro/simkernel/probe"
)

// Lanes is the number of trials that run at once. A row is one unit's value in each of them.
const Lanes = probe.Lanes

func newRows(n int) []float32 { return make([]float32, n*Lanes) }

// setLane writes one trial's pattern into some rows.
func setLane(rows []float32, lane int, pattern []float32) {
	for unit, x := range pattern {
		rows[unit*Lanes+lane] = x
	}
}

// A group holds the state of a Group. Its histories have its rows at tick 0, when all is reset, and at each tick after.
type group struct {
	Group
	in, out      []*link
	bias         *link
	lag          int       // the ticks that its output takes to reach a group with targets; so many of its last do not matter
	output       []float32 // the history of a
	delta        []float32 // that of f or the elbow's slope, which the backward pass replaces by ∂E/∂x
	net, fatigue []float32
	biasSums     []float32
}

// at is a history from a tick on.
func (g *group) at(history []float32, tick int) []float32 {
	return history[tick*g.Units*Lanes:]
}

type link struct {
	from, to   *group
	weights    []float32
	transposed []float32 // while training
}

type network struct {
	Config
	groups  map[string]*group
	layers  [][]*group // each starts with its main group
	links   []*link
	product product // its out has rows for any one group
	summing bool
	backend isa.Backend
}

// Bytes is the most memory that training takes; reading takes less.
func (s Sizes) Bytes() int64 {
	const histories, perWeight = 2, 8
	units := 2*s.Input + s.Ortho + s.Hidden + s.Semantics + 2*s.Cleanup + 9
	return 4 * (int64(units)*Lanes*(histories*(PairTicks+2)+4*strip) + perWeight*int64(s.Connections()))
}

// newNetwork uses the values of w in place.
func newNetwork(c Config, w Weights, ticks int) *network {
	n := &network{Config: c, groups: map[string]*group{}, backend: isa.Active()}
	find := func(g Group) *group {
		if n.groups[g.Name] == nil {
			n.groups[g.Name] = &group{
				Group: g, net: newRows(g.Units), fatigue: newRows(g.Units), biasSums: newRows(padded(g.Units)),
				output: newRows((ticks + 1) * g.Units), delta: newRows((ticks + 2) * g.Units),
			}
		}
		return n.groups[g.Name]
	}
	for _, weights := range w {
		l := &link{from: find(weights.From), to: find(weights.To), weights: weights.Values}
		n.links = append(n.links, l)
		if l.from.Name == bias {
			l.to.bias = l
		} else {
			l.from.out, l.to.in = append(l.from.out, l), append(l.to.in, l)
		}
	}
	for _, l := range c.layers() {
		groups := []*group{find(l.main)}
		if l.main.Name == ortho || l.main.Name == hidden {
			groups[0].lag = 1
		}
		for _, side := range l.sides {
			find(side).lag = groups[0].lag + 1
			groups = append(groups, find(side))
		}
		n.layers = append(n.layers, groups)
	}
	n.product.out = newRows(max(c.Input, c.Ortho, c.Hidden, c.Semantics, c.Cleanup, 3))
	return n
}

// multiply adds a product to the sum so far.
func (n *network) multiply(in, weights []float32, inputs, outputs int) {
	p := &n.product
	p.in, p.weights, p.inputs, p.outputs = in, weights, inputs, outputs
	if n.summing {
		(*addProduct)(p).run(n.backend)
	} else {
		p.run(n.backend)
	}
	n.summing = true
}

// total ends the sum, and returns it.
func (n *network) total() []float32 {
	if !n.summing {
		clear(n.product.out)
	}
	n.summing = false
	return n.product.out
}

// forward takes a layer through a whole pair, from a reset.
func (n *network) forward(layer []*group) {
	for _, g := range layer {
		clear(g.net)
		clear(g.fatigue)
	}
	for t := 1; t <= PairTicks; t++ {
		for _, g := range layer {
			if t <= PairTicks-g.lag {
				n.fire(g, t, n.gather(g, t))
			}
		}
	}
}

// gather sums what a group receives at a tick, which at the first is nothing.
func (n *network) gather(g *group, t int) []float32 {
	for _, l := range g.in {
		if t > 1 {
			n.multiply(l.from.at(l.from.output, t-1), l.weights, l.from.Units, g.Units)
		}
	}
	return n.total()
}

// fire turns that sum into the group's output.
func (n *network) fire(g *group, t int, sum []float32) {
	output, kept := g.at(g.output, t), g.at(g.delta, t)
	if g.Kind == Inhibitory {
		(&inhibit{units: g.Units, sum: sum, b: g.bias.weights, net: g.net, slope: kept, output: output, elbow: n.Elbow}).run(n.backend)
		return
	}
	(&excite{
		units: g.Units, sum: sum, b: g.bias.weights, net: g.net, logistic: kept, fatigue: g.fatigue, output: output, depth: n.Depth,
	}).run(n.backend)
}
