package art

import (
	"slices"

	"example.org/repro/simkernel/isa"
)

// A Condition is a word or nonword of three phonemes, of high or low phonotactic probability.
type Condition string

// The conditions of Vitevitch and Luce (1998).
const (
	HighWord    Condition = "HW"
	LowWord     Condition = "LW"
	HighNonword Condition = "HN"
	LowNonword  Condition = "LN"
)

// Conditions lists them, with each high one before its low one.
func Conditions() [4]Condition { return [...]Condition{HighWord, LowWord, HighNonword, LowNonword} }

// High reports whether the probability is high. Only such a condition depends on MSub and MLex.
func (c Condition) High() bool { return c == HighWord || c == HighNonword }

// ExperimentItems is the number of phonemes in each condition.
const ExperimentItems = 3

// An Experiment simulates the conditions. High probability means three neighbours and raised gains.
// Low probability means one neighbour and gains of 1.
type Experiment struct {
	Solver
	// LoneNeighbour names that one: nbr_12, nbr_13 or nbr_23.
	LoneNeighbour string
}

// A Setting is one choice of values in the experiment's parameter space.
type Setting struct {
	Dynamics
	MSub float64 // m of phonemes and biphones in the high conditions
	MLex float64 // m of words there
}

// Network returns a condition's network.
func (e Experiment) Network(c Condition) Network {
	words := []Node{{Neighbour, []int{0, 1}}, {Neighbour, []int{0, 2}}, {Neighbour, []int{1, 2}}}
	if !c.High() {
		words = slices.DeleteFunc(words, func(n Node) bool { return n.Name() != e.LoneNeighbour })
	}
	if c == HighWord || c == LowWord {
		words = slices.Insert(words, 0, Node{Target, []int{0, 1, 2}})
	}
	return NewNetwork(ExperimentItems, words...)
}

// unrolled is Network with a faster kernel, where one has been generated. That takes no Copies.
func (e Experiment) unrolled(c Condition) Network {
	net := e.Network(c)
	switch {
	case c == HighWord:
		net.kernel = func(k *anyNetwork, b isa.Backend) { (*highWord)(k).run(b) }
	case c == HighNonword:
		net.kernel = func(k *anyNetwork, b isa.Backend) { (*highNonword)(k).run(b) }
	case e.LoneNeighbour != "nbr_23":
	case c == LowWord:
		net.kernel = func(k *anyNetwork, b isa.Backend) { (*lowWord)(k).run(b) }
	case c == LowNonword:
		net.kernel = func(k *anyNetwork, b isa.Backend) { (*lowNonword)(k).run(b) }
	}
	return net
}

func (c Condition) runs(net Network, points []Setting) []Run {
	runs, gains := make([]Run, len(points)), make([]float32, len(points)*len(net.Nodes))
	for i, p := range points {
		runs[i] = Run{Dynamics: p.Dynamics, Gains: gains[i*len(net.Nodes):][:len(net.Nodes)]}
		for k, node := range net.Nodes {
			m := p.MSub
			switch {
			case !c.High():
				m = 1
			case node.Role.Lexical():
				m = p.MLex
			}
			runs[i].Gains[k] = float32(m)
		}
	}
	return runs
}

// Scores gives a condition's score at each point. An error is a RunError that counts points.
func (e Experiment) Scores(c Condition, points []Setting) ([]float32, error) {
	net := e.unrolled(c)
	return e.Solver.Scores(net, c.runs(net, points))
}

// Trace follows a condition at one point.
func (e Experiment) Trace(c Condition, p Setting, interval float64) (Trace, error) {
	net := e.unrolled(c)
	traces, err := e.Solver.Trace(net, c.runs(net, []Setting{p}), interval)
	return traces[0], err
}

// A Pattern says which probability scores higher, for words and then for nonwords. People show LH.
type Pattern int

// Patterns is their number.
const Patterns = 9

// String writes L if the low probability wins, H if the high one does, and T for a tie.
func (p Pattern) String() string {
	return [Patterns]string{"LL", "LT", "LH", "TL", "TT", "TH", "HL", "HT", "HH"}[p]
}

// Classify takes the score of the high condition minus that of the low one. Within ±tie they count as equal.
func Classify(wordEffect, nonwordEffect float32, tie float64) Pattern {
	outcome := func(effect float32) Pattern {
		switch {
		case float64(effect) < -tie:
			return 0
		case float64(effect) > tie:
			return 2
		}
		return 1
	}
	return 3*outcome(wordEffect) + outcome(nonwordEffect)
}
