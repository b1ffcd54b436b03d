// Package cheyette is the network of Cheyette and Plaut (2017), whose equations are in docs/cheyette.md.
// Like package erp it runs 16 trials at once, one to a lane, with the same bits on every CPU.
package cheyette

import "example.org/repro/simkernel/rng"

// Sizes counts the excitatory units. Hidden and semantics each have a cleanup group.
type Sizes struct{ Input, Ortho, Hidden, Semantics, Cleanup int }

// Config is all but the weights that decides a network's response.
type Config struct {
	Sizes
	Depth float32 // D, the share of its output that a wholly fatigued unit loses
	Elbow float32 // where inhibition's slope goes from 1 to 2
}

// Kind is the part that a group plays.
type Kind int

// The kinds.
const (
	Given Kind = iota // the input, and the bias
	Main
	Cleanup
	Inhibitory
)

// Group is a set of like units.
type Group struct {
	Name  string
	Kind  Kind
	Units int
}

// Link connects each unit of one group to each of another.
type Link struct {
	From, To Group
	Values   []float32 // by sending unit, then by receiving unit
}

// Weights are a network's links, in the order in which their sums are added.
type Weights []Link

// Semantics names the group whose summed output is the simulated ERP.
const Semantics = "semantics"

const bias, input, ortho, spellingCopy, hidden = "bias", "input", "ortho", "copy", "hidden"

// A layer is a main group with the side groups that it is connected to both ways. Layers only feed forward.
type layer struct {
	from, main Group
	sides      []Group
}

func (s Sizes) layers() []layer {
	feed := func(from Group, name string, units, cleanup, inhibitory int) layer {
		l := layer{from: from, main: Group{name, Main, units}}
		if cleanup > 0 {
			l.sides = []Group{{name + " cleanup", Cleanup, cleanup}}
		}
		l.sides = append(l.sides, Group{name + " inhibition", Inhibitory, inhibitory})
		return l
	}
	first := feed(Group{input, Given, s.Input}, ortho, s.Ortho, 0, 1)
	second := feed(first.main, hidden, s.Hidden, s.Cleanup, 3)
	return []layer{first, feed(first.main, spellingCopy, s.Input, 0, 1), second, feed(second.main, Semantics, s.Semantics, s.Cleanup, 3)}
}

// Links lists the links, without values.
func (s Sizes) Links() Weights {
	var w Weights
	one := Group{bias, Given, 1}
	for _, l := range s.layers() {
		w = append(w, Link{From: one, To: l.main}, Link{From: l.from, To: l.main})
		for _, side := range l.sides {
			w = append(w, Link{From: side, To: l.main}, Link{From: one, To: side}, Link{From: l.main, To: side})
		}
	}
	return w
}

func (l Link) size() int { return l.From.Units * l.To.Units }

// Connections counts the weights and biases.
func (s Sizes) Connections() int {
	n := 0
	for _, l := range s.Links() {
		n += l.size()
	}
	return n
}

// Start draws the starting weights. between is the greatest of those into hidden and semantics from the layer before.
func Start(s Sizes, between float64, seed uint64) Weights {
	w := s.Links()
	for i, l := range w {
		var low, high float64
		switch {
		case l.From.Name == bias && l.To.Kind == Inhibitory:
		case l.From.Name == bias:
			low, high = -3, -3
		case l.From.Kind == Inhibitory:
			low = -.5
		case l.From.Kind == Cleanup || l.To.Kind != Main:
			high = .1
		case l.To.Name == ortho || l.To.Name == spellingCopy:
			high = 1
		default:
			high = between
		}
		random := rng.Stream(seed, "cheyette/weights/"+l.From.Name+"/"+l.To.Name)
		for range l.size() {
			w[i].Values = append(w[i].Values, float32(rng.Uniform(random, low, high)))
		}
	}
	return w
}
