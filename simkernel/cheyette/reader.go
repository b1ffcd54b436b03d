package cheyette

import (
	"slices"
	"strings"

	"example.org/repro/simkernel/probe"
)

// Reader runs Lanes trials side by side, a tick at a time. Its histories have only the last tick and the next.
type Reader struct {
	*network
	shown, ones []float32
	probe       *probe.Probe
	lost        map[*group][]int
}

const last, next = 1, 2

// Sites names the groups that a probe can reach, and the projections into them. The copy has no part in reading.
func Sites() (groups, projections []string) {
	for _, l := range (Sizes{Cleanup: 1}).Links() {
		switch {
		case strings.HasPrefix(l.To.Name, spellingCopy):
		case l.From.Name == bias:
			groups = append(groups, l.To.Name)
		default:
			projections = append(projections, probe.Projection(l.From.Name, l.To.Name))
		}
	}
	return groups, projections
}

// NewReader readies a network under a probe. A lesioned unit puts out 0, and a lesioned weight is 0.
func NewReader(c Config, w Weights, p *probe.Probe) *Reader {
	if p.NoFatigue {
		c.Depth = 0
	}
	r := &Reader{
		network: newNetwork(c, w, next), shown: newRows(c.Input), ones: slices.Repeat([]float32{1}, c.Semantics),
		probe: p, lost: map[*group][]int{},
	}
	for _, l := range r.links {
		l.weights, r.lost[l.to] = slices.Clone(l.weights), p.Lost(l.to.Name, l.to.Units)
		for _, i := range p.Lost(probe.Projection(l.from.Name, l.to.Name), len(l.weights)) {
			l.weights[i] = 0
		}
	}
	r.layers = slices.DeleteFunc(r.layers, func(layer []*group) bool { return layer[0].Name == spellingCopy })
	return r
}

// Reset sets every unit to 0, and the input to a blank.
func (r *Reader) Reset() {
	clear(r.shown)
	for _, g := range r.groups {
		clear(g.net)
		clear(g.fatigue)
		clear(g.output)
	}
}

// Show holds a spelling before one lane from the next tick on. A nil spelling is a blank.
func (r *Reader) Show(lane int, spelling []float32) {
	for at := lane; at < len(r.shown); at += Lanes {
		r.shown[at] = 0
	}
	setLane(r.shown, lane, spelling)
}

// Step advances all lanes, and returns the summed semantic output of each. The slice is valid until the next step.
func (r *Reader) Step() []float32 {
	for _, layer := range r.layers {
		for _, g := range layer {
			sum := r.gather(g, next)
			if r.probe.IsNoisy(g.Name) {
				r.probe.AddNoise(sum[:g.Units*Lanes])
			}
			r.fire(g, next, sum)
			for _, unit := range r.lost[g] {
				clear(g.at(g.output, next)[unit*Lanes:][:Lanes])
			}
		}
	}
	for _, layer := range r.layers {
		for _, g := range layer {
			copy(r.Outputs(g.Name), g.at(g.output, next))
		}
	}
	copy(r.Outputs(input), r.shown)
	r.multiply(r.Outputs(Semantics), r.ones, len(r.ones), 1)
	return r.total()[:Lanes]
}

// Outputs has a group's rows after the latest step.
func (r *Reader) Outputs(name string) []float32 {
	g := r.groups[name]
	return g.at(g.output, last)[:g.Units*Lanes]
}
