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

// A place says where a stage stands among the four of RK4.
type place int

const (
	firstStage place = iota
	middleStage
	lastStage
)

// A stage of RK4 has the model's constants, in the order of art.rates. Those of a rate include the stage's length of
// time, so that each equation gives a change rather than a slope.
type stage struct {
	place                           place
	zero, beta, gamma, kappa, alpha vec.Vec
	g, delta, epsilon, eta          vec.Vec // the last three times g
	zeta, lambda, mu                vec.Vec
	weight                          vec.Vec // of this stage's change in the step's
}

func loadStage(k *vec.Kernel, p vec.Ptr, place place) stage {
	c := stage{place: place, zero: k.Const(0)}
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
			rates := k.Vectors("rates", "")
			equations(net, loadStage(k, rates, firstStage))
			k.Repeat(k.Count(2), func() { equations(net, loadStage(k, rates, middleStage)) })
			equations(net, loadStage(k, rates, lastStage))
		})
	})
}

// equations takes every variable through one stage of RK4. No pass over the nodes begins with what the one before
// has only just computed, so the CPU need not wait between them.
func equations(net network, c stage) {
	net.eachItem(func(j node) { j.feedback.clear() })
	var inhibition [len(levels)]vec.Vec // ε Σ r_i + η Σ r_l
	masking := net.newSum()             // Σ r_l over the levels above
	for level := range levels {
		peers := net.newSum() // Σ r_i over this level, a chunk's own r included
		net.eachChunk(level, func(k node, eachWire wires) {
			r := c.trial(k, activity).Max(c.zero)
			peers.Accumulate(net.copies(k, r))
			feedback := net.copies(k, c.transmit(k, r))
			eachWire(func(j node, wired func(vec.Vec) vec.Vec) { j.feedback.Accumulate(wired(feedback)) })
		})
		inhibition[level] = c.epsilon.Mul(peers.Get())
		if level > 0 {
			inhibition[level] = inhibition[level].Add(c.eta.Mul(masking.Get()))
		}
		masking.Accumulate(peers.Get())
	}

	net.eachItem(func(j node) {
		x := c.trial(j, activity)
		j.signal.Set(c.g.Mul(c.transmit(j, x.Sub(c.gamma).Max(c.zero))))
		// Equation 2: dx/dt = g [(β - x)(I + κ Σ r w) - α x].
		input := c.kappa.Mul(j.feedback.Get()).Add(j.load(gainRow))
		c.advance(j, activity, c.g.Mul(c.beta.Sub(x).Mul(input).Sub(c.alpha.Mul(x))))
	})

	for level := range levels {
		net.eachChunk(level, func(k node, eachWire wires) {
			y, support := c.trial(k, activity), net.newSum()
			eachWire(func(j node, wired func(vec.Vec) vec.Vec) { support.Accumulate(wired(j.signal.Get())) })
			// Equation 3: dy/dt = g [(β - y) m Σ q v - δ y - ε Σ r_i - η Σ r_l].
			excitation := c.beta.Sub(y).Mul(support.Get().Mul(k.load(gainRow)))
			own := c.epsilon.Mul(y.Max(c.zero))
			c.advance(k, activity, excitation.Sub(c.delta.Mul(y)).Add(own).Sub(inhibition[level]))
		})
	}
}

// transmit returns a node's output u times its transmitter w, and advances that by equation 4 or 5:
// dw/dt = ζ (1 - w) - (λ u + μ u²) w.
func (c stage) transmit(n node, u vec.Vec) vec.Vec {
	w := c.trial(n, transmitter)
	sent := u.Mul(w)
	c.advance(n, transmitter, c.zeta.Sub(c.zeta.Mul(w)).Sub(c.mu.Mul(u).Add(c.lambda).Mul(sent)))
	return sent
}

// A node is an item or a chunk.
type node struct {
	at               vec.Ptr
	firstRow         int
	signal, feedback slot // carried from one pass over the nodes to the next
}

func (n node) load(r int) vec.Vec     { return n.at.Load((n.firstRow + r) * row) }
func (n node) store(r int, x vec.Vec) { n.at.Store((n.firstRow+r)*row, x) }

// trial returns the value of a variable at which the stage takes its slope.
func (c stage) trial(n node, variable int) vec.Vec {
	if c.place == firstStage {
		return n.load(stateRow + variable)
	}
	return n.load(trialRow + variable)
}

// advance ends the stage for one variable, and with the last stage the step.
func (c stage) advance(n node, variable int, change vec.Vec) {
	start, total := n.load(stateRow+variable), c.weight.Mul(change)
	if c.place != firstStage {
		total = total.Add(n.load(changeRow + variable))
	}
	if c.place != lastStage {
		n.store(trialRow+variable, start.Add(change))
		n.store(changeRow+variable, total)
		return
	}
	end := start.Add(total)
	n.store(stateRow+variable, end)
	if variable == activity {
		n.store(peakRow, end.Max(n.load(peakRow)))
	}
}
