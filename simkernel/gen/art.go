package main

import "example.org/repro/simkernel/gen/vec"

// artKernels are ARTphone's. Each takes 16 simulations, one to a lane, through some steps of classical RK4.
// All come from one description and give the same bits; the four for a fixed network are the faster.
// The symbols and equation numbers are those of docs/artphone.md.
var artKernels = []vec.Description{
	{Name: "anyNetwork", Doc: "solves a network that is given at run time.", Describe: func(k *vec.Kernel) {
		solve(k, func(nodes vec.Ptr) network { return givenNetwork{k, nodes} })
	}},
	fixedKernel("highWord", "123", "12", "13", "23"),
	fixedKernel("lowWord", "123", "23"),
	fixedKernel("highNonword", "12", "13", "23"),
	fixedKernel("lowNonword", "23"),
}

// The rows of a node, as in art.node. The first three pairs are each an activity and then its transmitter.
const (
	stateRow    = 0 // at the start of the step
	trialRow    = 2 // where the next slope is taken
	changeRow   = 4 // the step's weighted slopes so far
	peakRow     = 6
	gainRow     = 7 // an item's I, a chunk's m
	copiesRow   = 8
	signalRow   = 9
	feedbackRow = 10
	nodeRows    = 11

	activity, transmitter = 0, 1
)

// rates are the model's constants for one stage of RK4, in the order of art.rates. Those of a rate include the
// stage's length of time, so that each equation gives a change rather than a slope.
type rates struct {
	zero, beta, gamma, kappa, alpha vec.Vec
	g, delta, epsilon, eta          vec.Vec // the last three times g
	zeta, lambda, mu                vec.Vec
	weight                          vec.Vec // of this stage's change in the step's
}

func loadRates(k *vec.Kernel, p vec.Ptr) rates {
	c := rates{zero: k.Const(0)}
	fields := []*vec.Vec{&c.beta, &c.gamma, &c.kappa, &c.alpha, &c.g, &c.delta, &c.epsilon, &c.eta, &c.zeta, &c.lambda, &c.mu, &c.weight}
	for i, field := range fields {
		*field = p.Load(i * row)
	}
	p.Advance(len(fields) * row)
	return c
}

func solve(k *vec.Kernel, networkAt func(nodes vec.Ptr) network) {
	// The same arguments in the same order let one struct serve every kernel.
	k.Scalars("nodes", "items, then chunks from the highest level down")
	k.Scalars("rates", "for each stage of RK4")
	k.Scalars("wiring", "1 or 0, by chunk and then by item")
	for _, name := range []string{"steps", "items", "words", "biphones", "phonemes"} {
		k.Int(name, "")
	}
	k.Lanes(row, 1, func() {
		net := networkAt(k.Vectors("nodes", ""))
		k.Repeat(k.Int("steps", ""), func() {
			stages := k.Vectors("rates", "")
			k.Repeat(k.Count(4), func() { equations(net, loadRates(k, stages)) })
			net.eachNode(func(n node) {
				n.store(peakRow, n.commit(activity, k.Const(0)).Max(n.load(peakRow)))
				n.commit(transmitter, k.Const(0))
			})
		})
	})
}

// equations takes every variable through one stage of RK4.
func equations(net network, c rates) {
	net.eachItem(func(j node) {
		q := j.trial(activity).Sub(c.gamma).Max(c.zero)
		j.signal.Set(c.g.Mul(c.transmit(j, q)))
		j.feedback.clear()
	})

	masking := net.newSum() // Σ r_l over the levels above
	for level := range levels {
		peers := net.newSum() // Σ r_i over this level, a chunk's own r included
		net.eachChunk(level, func(k node, eachWire wires) {
			y := k.trial(activity)
			r := y.Max(c.zero)
			peers.Accumulate(net.copies(k, r))
			feedback, support := net.copies(k, c.transmit(k, r)), net.newSum()
			eachWire(func(j node, wired func(vec.Vec) vec.Vec) {
				support.Accumulate(wired(j.signal.Get()))
				j.feedback.Accumulate(wired(feedback))
			})
			// Equation 3: dy/dt = g [(β - y) m Σ q v - δ y - ε Σ r_i - η Σ r_l]. The sums follow once they are complete.
			excitation := c.beta.Sub(y).Mul(support.Get().Mul(k.load(gainRow)))
			k.signal.Set(excitation.Sub(c.delta.Mul(y)).Add(c.epsilon.Mul(r)))
		})
		inhibition := c.epsilon.Mul(peers.Get())
		if level > 0 {
			inhibition = inhibition.Add(c.eta.Mul(masking.Get()))
		}
		net.eachChunk(level, func(k node, _ wires) { k.advance(activity, k.signal.Get().Sub(inhibition), c.weight) })
		masking.Accumulate(peers.Get())
	}

	net.eachItem(func(j node) {
		// Equation 2: dx/dt = g [(β - x)(I + κ Σ r w) - α x].
		x, input := j.trial(activity), c.kappa.Mul(j.feedback.Get()).Add(j.load(gainRow))
		j.advance(activity, c.g.Mul(c.beta.Sub(x).Mul(input).Sub(c.alpha.Mul(x))), c.weight)
	})
}

// transmit returns a node's output u times its transmitter w, and advances that by equation 4 or 5:
// dw/dt = ζ (1 - w) - (λ u + μ u²) w.
func (c rates) transmit(n node, u vec.Vec) vec.Vec {
	w := n.trial(transmitter)
	sent := u.Mul(w)
	n.advance(transmitter, c.zeta.Sub(c.zeta.Mul(w)).Sub(c.mu.Mul(u).Add(c.lambda).Mul(sent)), c.weight)
	return sent
}

// A node is an item or a chunk.
type node struct {
	at               vec.Ptr
	firstRow         int
	signal, feedback slot // carried from one pass over the nodes to the next
}

func (n node) load(r int) vec.Vec         { return n.at.Load((n.firstRow + r) * row) }
func (n node) store(r int, x vec.Vec)     { n.at.Store((n.firstRow+r)*row, x) }
func (n node) trial(variable int) vec.Vec { return n.load(trialRow + variable) }

// advance ends a stage of RK4 for one variable.
func (n node) advance(variable int, change, weight vec.Vec) {
	n.store(trialRow+variable, change.Add(n.load(stateRow+variable)))
	n.store(changeRow+variable, weight.Mul(change).Add(n.load(changeRow+variable)))
}

// commit ends a step for one variable, and returns its new value.
func (n node) commit(variable int, zero vec.Vec) vec.Vec {
	x := n.load(stateRow + variable).Add(n.load(changeRow + variable))
	n.store(stateRow+variable, x)
	n.store(trialRow+variable, x)
	n.store(changeRow+variable, zero)
	return x
}
