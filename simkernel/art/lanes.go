package art

import (
	"math"
	"unsafe"

	"example.org/repro/simkernel/isa"
)

// lanes is the number of simulations that a kernel advances at once, whatever the CPU's vector width.
const lanes = 16

// A row has one number of each lane.
type row = [lanes]float32

// The two variables of a node.
const activity, transmitter = 0, 1

// node and rates are laid out as simkernel/gen/art.go expects them.
type node struct {
	state  [2]row
	_      [4]row // the kernel's own, within a step
	peak   row
	gain   row // an item's I, a chunk's m
	copies row
	_      [2]row // the kernel's own
}

type rates struct {
	beta, gamma, kappa, alpha, g, delta, epsilon, eta, zeta, lambda, mu, weight row
}

// A kernel is one of those generated. All take the same arguments.
type kernel func(*anyNetwork, isa.Backend)

// A block is the memory of a kernel. A lane whose rates are all 0 stands still.
type block struct {
	nodes  []node
	stages []rates
	args   anyNetwork
}

func newBlock(net *Network) *block {
	b := &block{args: anyNetwork{items: net.items, words: net.words, biphones: net.items - 1, phonemes: net.items}}
	b.nodes, b.args.nodes = aligned[node](len(net.Nodes))
	b.stages, b.args.rates = aligned[rates](4)
	for _, chunk := range net.Nodes[net.items:] {
		wires := make([]float32, net.items)
		for _, item := range chunk.Items {
			wires[item] = 1
		}
		b.args.wiring = append(b.args.wiring, wires...)
	}
	return b
}

// aligned returns two views of n structs of rows, of which none straddles a cache line.
func aligned[T any](n int) ([]T, []float32) {
	size := n * int(unsafe.Sizeof(*new(T))) / 4
	floats := make([]float32, size+lanes)
	floats = floats[-uintptr(unsafe.Pointer(&floats[0]))%(4*lanes)/4:][:size]
	return unsafe.Slice((*T)(unsafe.Pointer(&floats[0])), n), floats
}

// start puts a lane at rest, with all transmitter available.
func (b *block) start(lane int, r *Run) {
	for i := range b.nodes {
		n := &b.nodes[i]
		n.state[activity][lane], n.state[transmitter][lane] = 0, 1
		n.peak[lane], n.gain[lane], n.copies[lane] = 0, r.Gains[i]*min(r.copies(i), 1), r.copies(i)
	}
}

// setStep makes a lane's steps last h.
//
// Classical RK4 takes its slopes after h/2, h/2 and h, and weighs them by h/6, h/3, h/3 and h/6.
// The kernel has each slope already multiplied by the span to the next.
func (b *block) setStep(lane int, d *Dynamics, h float64) {
	spans, weights := [...]float64{0.5, 0.5, 1, 1}, [...]float32{1.0 / 3, 2.0 / 3, 1.0 / 3, 1.0 / 6}
	for i := range b.stages {
		c, span := &b.stages[i], spans[i]*h
		g := d.Gain * span
		c.beta[lane], c.gamma[lane], c.kappa[lane], c.alpha[lane] = float32(d.Beta), float32(d.Gamma), float32(d.Kappa), float32(d.Alpha)
		c.g[lane], c.delta[lane], c.epsilon[lane], c.eta[lane] = float32(g), float32(g*d.Delta), float32(g*d.Epsilon), float32(g*d.Eta)
		c.zeta[lane], c.lambda[lane], c.mu[lane] = float32(span*d.Zeta), float32(span*d.Lambda), float32(span*d.Mu)
		c.weight[lane] = weights[i]
	}
}

// sound reports whether a lane is within the bounds that the exact solution never leaves. NaN is not.
func (b *block) sound(lane int, beta float64) bool {
	const slack = 1e-3
	ceiling := float32(beta * (1 + slack))
	for i := range b.nodes {
		n := &b.nodes[i]
		lowest := float32(-math.MaxFloat32)
		if i < b.args.items {
			lowest = -slack * ceiling
		}
		a, w := n.state[activity][lane], n.state[transmitter][lane]
		if !(lowest <= a && a <= ceiling && n.peak[lane] <= ceiling && -slack <= w && w <= 1+slack) {
			return false
		}
	}
	return true
}

// flush rounds to 0 what has decayed far below any meaning, before it reaches float32's slow denormal range.
func (b *block) flush(lane int) {
	const tiny = 0x1p-50
	for i := range b.nodes {
		n := &b.nodes[i]
		for variable := range n.state {
			if math.Abs(float64(n.state[variable][lane])) < tiny {
				n.state[variable][lane] = 0
			}
		}
	}
}
