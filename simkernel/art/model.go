// Package art simulates ARTphone (Pitt, Myung & Altieri 2007): items in working memory resonate with chunks for
// phonemes, biphones and words, which inhibit their own level and mask those below.
//
// docs/artphone.md gives the model, and simkernel/gen/art.go its equations as code. Simulations run side by side in
// vector lanes, each with parameters of its own, and no result depends on the company or on the CPU.
package art

import (
	"fmt"
	"slices"
)

// Dynamics are the constants of equations 1 to 5. None may be negative.
type Dynamics struct {
	Input        float64 // I: the height of a phoneme's pulse
	PulseLength  float64 // b - a
	PulseSpacing float64 // from one pulse's start to the next
	Gain         float64 // g: the speed of items and chunks
	Beta         float64 // β: the ceiling of activity
	Alpha        float64 // α: the decay of items
	Kappa        float64 // κ: the strength of top-down feedback
	Gamma        float64 // γ: the activity above which an item excites chunks
	Delta        float64 // δ: the decay of chunks
	Epsilon      float64 // ε: inhibition within a level
	Eta          float64 // η: masking by higher levels
	Zeta         float64 // ζ: the recovery of transmitter
	Lambda       float64 // λ: its use in proportion to the signal
	Mu           float64 // μ: its use in proportion to the signal's square
}

// Pulse returns when the input to an item, counted from 0, starts and ends.
func (d Dynamics) Pulse(item int) (start, end float64) {
	start = float64(float64(item) * d.PulseSpacing)
	return start, start + d.PulseLength
}

// Role is what a node stands for.
type Role string

// The roles. Targets and neighbours make up the level of words.
const (
	Item      Role = "item"
	Phoneme   Role = "phoneme"
	Biphone   Role = "biphone"
	Target    Role = "target"
	Neighbour Role = "neighbour"
)

// Lexical reports whether the role is a word's.
func (r Role) Lexical() bool { return r == Target || r == Neighbour }

// A Node is an item or a chunk.
type Node struct {
	Role Role
	// Items lists those that a chunk is wired to, from 0. An item lists itself.
	Items []int
}

// Name is a role's abbreviation and the items counted from 1, such as bi_12.
func (n Node) Name() string {
	name := map[Role]string{Item: "item_", Phoneme: "phon_", Biphone: "bi_", Target: "word_", Neighbour: "nbr_"}[n.Role]
	for _, item := range n.Items {
		name += fmt.Sprint(item + 1)
	}
	return name
}

// A Network is the nodes that hear one string of phonemes.
type Network struct {
	// Nodes has the items, the words as given, the biphones and the phonemes, in that order.
	Nodes []Node

	items, words int
	kernel       kernel
}

// NewNetwork has an item and a phoneme chunk for each position, a biphone for each adjacent pair, and the given words.
func NewNetwork(length int, words ...Node) Network {
	var items, biphones, phonemes []Node
	for i := range length {
		items, phonemes = append(items, Node{Item, []int{i}}), append(phonemes, Node{Phoneme, []int{i}})
		if i > 0 {
			biphones = append(biphones, Node{Biphone, []int{i - 1, i}})
		}
	}
	return Network{slices.Concat(items, words, biphones, phonemes), length, len(words), (*anyNetwork).run}
}

// Scored returns the node whose peak is the score: the target if there is one, and otherwise the strongest biphone.
// The network must have one or the other.
func (n Network) Scored(peaks []float32) int {
	best := -1
	for i, node := range n.Nodes {
		switch {
		case node.Role == Target:
			return i
		case node.Role == Biphone && (best < 0 || peaks[i] > peaks[best]):
			best = i
		}
	}
	return best
}

// A Run is one simulation of a network.
type Run struct {
	Dynamics
	// Gains has each chunk's m, indexed like Network.Nodes.
	Gains []float32
	// Copies, indexed alike, lets a chunk stand for several equal ones, or for none. Nil means one of each.
	Copies []float32
}

func (r *Run) copies(node int) float32 {
	if r.Copies == nil {
		return 1
	}
	return r.Copies[node]
}

// decided reports whether no chunk can ever rise again, given that the input has ended.
//
// While every item stays at or below γ, chunks get no support, so each r falls at a rate of at least gδ. Its
// transmitter w recovers by at most ζ (1 - w), which that fall outweighs once w exceeds w* = ζ / (ζ + gδ).
// So r max(w, w*) never grows, and bounds r w from now on. If the feedback at that bound cannot hold an item at γ
// against its decay, no item can pass γ, which was the premise. The margin is for the solver's error.
func (r *Run) decided(net *Network, nodes []node, lane int) bool {
	const margin = 0.99
	floor := r.Zeta / (r.Zeta + float64(r.Gain*r.Delta))
	for j := range net.items {
		if float64(nodes[j].state[activity][lane]) > r.Gamma {
			return false
		}
	}
	for j := range net.items {
		feedback := 0.0
		for k := net.items; k < len(nodes); k++ {
			if y := nodes[k].state[activity][lane]; y > 0 && slices.Contains(net.Nodes[k].Items, j) {
				feedback += float64(float64(r.copies(k)*y) * max(float64(nodes[k].state[transmitter][lane]), floor))
			}
		}
		if !((r.Beta-r.Gamma)*r.Kappa*feedback <= margin*r.Alpha*r.Gamma) {
			return false
		}
	}
	return true
}
