package main

import (
	"slices"
	"strings"

	"example.org/repro/simkernel/gen/vec"
)

// levels names the arguments that count each level's chunks, from the highest down.
var levels = [...]string{"words", "biphones", "phonemes"}

// A network visits ARTphone's nodes, either unrolled or in loops.
type network interface {
	eachItem(visit func(node))
	eachChunk(level int, visit func(node, wires))
	// copies multiplies x by the number of equal chunks that k stands for.
	copies(k node, x vec.Vec) vec.Vec
	newSum() sum
}

// wires visits a chunk's items in order. Where it also visits others, wired gives 0 for them.
type wires func(visit func(item node, wired func(vec.Vec) vec.Vec))

// A sum starts at 0.
type sum interface {
	Get() vec.Vec
	Accumulate(vec.Vec)
}

// A slot is a sum that belongs to a node.
type slot interface {
	sum
	Set(vec.Vec)
	clear()
}

// fixedKernel is for three items with their phonemes and biphones, and words whose digits name their items.
func fixedKernel(name string, words ...string) vec.Description {
	chunks := [len(levels)][]string{words, {"12", "23"}, {"1", "2", "3"}}
	doc := "solves the network of three items whose words are wired to the items " + strings.Join(words, ", ") + "."
	return vec.Description{Name: name, Doc: doc, Describe: func(k *vec.Kernel) {
		solve(k, func(nodes vec.Ptr) network {
			net := fixedNetwork{chunks: chunks}
			for i := range fixedItems + len(slices.Concat(chunks[:]...)) {
				net.nodes = append(net.nodes, node{nodes, i * nodeRows, &unrolledSum{}, &unrolledSum{}})
			}
			return net
		})
	}}
}

const fixedItems = 3

type fixedNetwork struct {
	chunks [len(levels)][]string
	nodes  []node
}

func (f fixedNetwork) eachItem(visit func(node)) {
	for _, n := range f.nodes[:fixedItems] {
		visit(n)
	}
}

func (f fixedNetwork) eachChunk(level int, visit func(node, wires)) {
	first := fixedItems + len(slices.Concat(f.chunks[:level]...))
	for i, digits := range f.chunks[level] {
		visit(f.nodes[first+i], func(visit func(node, func(vec.Vec) vec.Vec)) {
			for _, digit := range digits {
				visit(f.nodes[digit-'1'], func(x vec.Vec) vec.Vec { return x })
			}
		})
	}
}

func (fixedNetwork) copies(_ node, x vec.Vec) vec.Vec { return x }
func (fixedNetwork) newSum() sum                      { return &unrolledSum{} }

// An unrolledSum spends no operation on its first term.
type unrolledSum struct{ value *vec.Vec }

func (s *unrolledSum) Get() vec.Vec  { return *s.value }
func (s *unrolledSum) Set(x vec.Vec) { s.value = &x }
func (s *unrolledSum) clear()        { s.value = nil }

func (s *unrolledSum) Accumulate(x vec.Vec) {
	if s.value != nil {
		x = s.value.Add(x)
	}
	s.Set(x)
}

type givenNetwork struct {
	k     *vec.Kernel
	nodes vec.Ptr
}

// each visits as many nodes as an argument says, and leaves p after them.
func (g givenNetwork) each(p vec.Ptr, count string, visit func(node)) {
	g.k.Repeat(g.k.Int(count, ""), func() {
		n := node{at: p}
		n.signal, n.feedback = storedSum{g.k, n, signalRow}, storedSum{g.k, n, feedbackRow}
		visit(n)
		p.Advance(nodeRows * row)
	})
}

func (g givenNetwork) eachItem(visit func(node)) { g.each(g.nodes.Copy(), "items", visit) }

func (g givenNetwork) eachChunk(level int, visit func(node, wires)) {
	p, wiring, items := g.nodes.Copy(), g.k.Scalars("wiring", ""), g.k.Int("items", "")
	p.AdvanceBy(items.Times(nodeRows * row))
	for _, above := range levels[:level] {
		g.each(p, above, func(node) { wiring.AdvanceBy(items) })
	}
	g.each(p, levels[level], func(k node) {
		visit(k, func(visit func(node, func(vec.Vec) vec.Vec)) {
			g.eachItem(func(j node) {
				wire := wiring.Broadcast(0)
				visit(j, func(x vec.Vec) vec.Vec { return x.Mul(wire) })
				wiring.Advance(1)
			})
		})
	})
}

func (givenNetwork) copies(k node, x vec.Vec) vec.Vec { return x.Mul(k.load(copiesRow)) }
func (g givenNetwork) newSum() sum                    { return g.k.Var(g.k.Const(0)) }

// A storedSum lives in a row of its node.
type storedSum struct {
	k   *vec.Kernel
	n   node
	row int
}

func (s storedSum) Get() vec.Vec         { return s.n.load(s.row) }
func (s storedSum) Set(x vec.Vec)        { s.n.store(s.row, x) }
func (s storedSum) Accumulate(x vec.Vec) { s.Set(s.Get().Add(x)) }
func (s storedSum) clear()               { s.Set(s.k.Const(0)) }
