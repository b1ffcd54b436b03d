package erp

import (
	"slices"

	"example.org/repro/simkernel/isa"
)

// A block is up to 16 examples, laid out in rows. Spare lanes have weight 0.
type block struct {
	input   []float32
	hidden1 []float32 // in the late phase, the frozen layer's output at every step
	target  []float32
	weight  []float32
}

// A batch computes the gradient of one phase's loss.
//
// It takes one block at a time through all steps and back, which keeps the work in the CPU's cache. Each lane sums
// its own gradient over the blocks in order. Two kinds of steps are spared. Those that no longer reach the loss are
// left out. Those that the input has not yet reached are the same for every item, so they run once, and, as errors
// flow back linearly, are passed back once with the sum of all blocks' errors.
type batch struct {
	backend     isa.Backend
	blocks      []block
	together    int    // how many of them pass before the links' gradients are summed
	hidden1     *layer // in the late phase, stands in for the frozen layer
	layers      []*learner
	links       []*learningLink
	steps       int
	firstScored int
	errorFloor  float32
	ones        []float32
}

// A learner is a layer with what its backward pass needs. Its slope history is overwritten with D.
type learner struct {
	*layer
	first, last int       // the steps that differ between items and reach the loss
	start       []float32 // the state before step first
	back        backwardStep
	outgoing    []*learningLink
	pages       []page // one for each of the blocks that pass together

	handover            int       // the last step whose D goes to a step that all items share
	deltaSums, inhSums  []float32 // over blocks: D from first to handover, and the inhibitory unit's error
	inputSums, overTime []float32 // if it reads the input: that gradient, and Σ_t D
}

// A page is the memory of a learner's histories.
type page struct{ output, slope []float32 }

type learningLink struct {
	link
	to         *learner
	first      int           // the first step at which the sending layer differs between items
	transposed *packedMatrix // unless the sending layer is frozen
	sums       []float32
	terms      []outerSum // that wait to be added to sums
}

func newBatch(phase Phase, c Config, p *parameters, examples []Example, t Training) *batch {
	b := &batch{
		backend: isa.Active(), steps: t.Steps, firstScored: t.Steps - t.Scored + 1,
		errorFloor: float32(t.ErrorFloor), ones: fill(newRows(1), 1),
	}
	if phase == Late {
		b.hidden1 = newLayers(c, Early, Early.layers()[:1], p.weights, t.Steps)[0]
	}
	for chunk := range slices.Chunk(examples, row) {
		b.blocks = append(b.blocks, b.newBlock(phase, chunk))
	}
	b.together = blocksTogether(p.gradient.count, len(b.blocks))

	var outside []*layer
	first := 1
	if b.hidden1 != nil {
		outside, first = []*layer{b.hidden1}, 2
	}
	// The input takes one step from each layer to the next. The history's extra step holds D = 0.
	for i, l := range newLayers(c, phase, phase.layers(), p.weights, t.Steps+1, outside...) {
		last := t.Steps - 1
		if i == targetLayer {
			last = t.Steps
		}
		b.layers = append(b.layers, newLearner(l, min(first+i, b.firstScored), last, c, p))
	}
	for _, l := range b.layers {
		for _, link := range l.links {
			b.connect(link, l, p.sums[Projection{link.from.name, l.name}])
		}
		l.deltaSums = make([]float32, (l.handover-l.first+1)*l.slope.stride)
		for range b.together {
			l.pages = append(l.pages, page{slices.Clone(l.output.values), slices.Clone(l.slope.values)})
		}
	}
	b.turnTo(0)
	return b
}

// blocksTogether is 1 while the gradient sums stay in the CPU's cache. Beyond that, fetching them for every block
// would take longer than the arithmetic.
func blocksTogether(weights, blocks int) int {
	if weights < 1<<17 { // 8 MB of sums
		return 1
	}
	return min(blocks, 8)
}

func (b *batch) newBlock(phase Phase, examples []Example) block {
	k := block{input: newRows(len(examples[0].Input)), target: newRows(len(examples[0].target(phase))), weight: newRows(1)}
	for lane, e := range examples {
		setLane(k.input, lane, e.Input)
		setLane(k.target, lane, e.target(phase))
		k.weight[lane] = e.Weight
	}
	if b.hidden1 != nil {
		b.hidden1.reset()
		b.hidden1.show(k.input)
		for t := 1; t <= b.steps; t++ {
			b.hidden1.advance(t)
		}
		k.hidden1 = slices.Clone(b.hidden1.output.values)
	}
	return k
}

func newLearner(l *layer, first, last int, c Config, p *parameters) *learner {
	back := backwardStep{
		units: l.units, errors: newRows(l.units), inh: newRows(2), q: l.step.q, e: l.step.e,
		bSums: p.sums[Projection{Bias, l.name}], eSums: p.sums[Projection{l.name, Inh}],
		integration: l.step.integration, retention: l.step.retention,
		inhRate: l.step.inhRate, inhRetention: float32(1 - c.Inhibition.Rate),
	}
	if !l.inhibited {
		back.eSums = newRows(l.units)
	}
	return &learner{
		layer: l, first: first, last: last, handover: first, start: slices.Clone(l.state), back: back,
		inhSums: newRows(2), inputSums: p.sums[Projection{Input, l.name}], overTime: newRows(l.units),
	}
}

func (b *batch) connect(from link, to *learner, sums []float32) {
	link := &learningLink{link: from, to: to, first: 1, sums: sums}
	for _, l := range b.layers {
		if l.layer == from.from {
			link.first = l.first
			link.transposed = pack(from.weights.source, true)
			l.outgoing = append(l.outgoing, link)
		}
	}
	to.handover = max(to.handover, link.first)
	b.links = append(b.links, link)
}

// addGradient adds some blocks' gradient at the current weights to the parameters' sums.
func (b *batch) addGradient(blocks []block) {
	for _, l := range b.layers {
		for _, link := range l.outgoing {
			link.transposed.refresh()
		}
	}
	b.forwardShared()
	for blocks := range slices.Chunk(blocks, b.together) {
		for i := range blocks {
			b.turnTo(i)
			b.forward(&blocks[i])
			b.backward(&blocks[i])
		}
		b.settle()
	}
	b.turnTo(0)
	b.backwardShared()
	b.settle()
}

// turnTo makes the layers write on another page of their histories. The shared steps come from page 0.
func (b *batch) turnTo(page int) {
	for _, l := range b.layers {
		l.output.values, l.slope.values = l.pages[page].output, l.pages[page].slope
		copy(l.output.values, l.pages[0].output[:l.first*l.output.stride])
	}
}

// settle adds the waiting terms to the links' gradients, after which all pages are free.
func (b *batch) settle() {
	for _, link := range b.links {
		addTerms(b.backend, link.terms)
		link.terms = link.terms[:0]
	}
}

// forwardShared runs the steps that are the same for all items.
func (b *batch) forwardShared() {
	for _, l := range b.layers {
		l.refresh()
		l.reset()
	}
	for t := 1; t < b.firstScored; t++ {
		for _, l := range b.layers {
			if t < l.first {
				l.advance(t)
			}
		}
	}
	for _, l := range b.layers {
		copy(l.start, l.state)
	}
}

// forward runs the other steps for one block.
func (b *batch) forward(k *block) {
	if b.hidden1 != nil {
		b.hidden1.output.values = k.hidden1
	} else {
		b.layers[0].show(k.input)
	}
	// Nothing feeds back to the first layer, so it goes ahead alone, with the cache to itself.
	for _, group := range [][]*learner{b.layers[:1], b.layers[1:]} {
		for _, l := range group {
			copy(l.state, l.start)
		}
		for t := 1; t <= b.steps; t++ {
			for _, l := range group {
				if l.first <= t && t <= l.last {
					l.advance(t)
				}
			}
		}
	}
}

func (b *batch) backward(k *block) {
	for _, group := range [][]*learner{b.layers[1:], b.layers[:1]} {
		for _, l := range group {
			clear(l.back.inh)
		}
		for t := b.steps; t >= 1; t-- {
			for _, l := range group {
				if l.first <= t && t <= l.last {
					b.retreat(l, t, k)
				}
			}
		}
	}
	for _, link := range b.links {
		b.addLinkGradient(link, link.first+1, link.to.last)
	}
	if l := b.layers[0]; b.hidden1 == nil { // the input is the same at every step, so its weights need only Σ_t D
		clear(l.overTime)
		b.addRows(l.overTime, l.slope.at(1), l.last, l.slope.stride)
		(&outerSum{
			sums: l.inputSums, sumStride: l.units * row, steps: 1,
			in: k.input, inputs: len(k.input) / row, delta: l.overTime, outputs: l.units,
		}).run(b.backend)
	}
	for _, l := range b.layers {
		b.addRows(l.deltaSums, l.slope.at(l.first), 1, 0)
		b.addRows(l.inhSums, l.back.inh, 1, 0)
	}
}

// backwardShared passes the sum of all blocks' errors back through the steps that they share.
func (b *batch) backwardShared() {
	for _, l := range b.layers {
		copy(l.slope.at(l.first), l.deltaSums)
		copy(l.back.inh, l.inhSums)
		clear(l.deltaSums)
		clear(l.inhSums)
	}
	for t := b.firstScored - 1; t >= 1; t-- {
		for _, l := range b.layers {
			if t < l.first {
				b.retreat(l, t, nil)
			}
		}
	}
	for _, link := range b.links {
		b.addLinkGradient(link, 2, link.first)
	}
}

// retreat computes a layer's D at step t from those of step t+1. Only scored steps need the block.
func (b *batch) retreat(l *learner, t int, k *block) {
	fresh := true
	for _, link := range l.outgoing {
		if t < link.to.last {
			link.transposed.multiply(b.backend, l.back.errors, link.to.slope.at(t+1), fresh)
			fresh = false
		}
	}
	if fresh {
		clear(l.back.errors)
	}
	l.back.output, l.back.elbowSlope = l.output.at(t), l.elbow.at(t)
	if l == b.layers[targetLayer] && t >= b.firstScored {
		(&lossSlope{
			errors: l.back.errors, output: l.back.output, target: k.target, weight: k.weight, units: l.units, floor: b.errorFloor,
		}).run(b.backend)
	}
	l.back.delta, l.back.later = l.slope.at(t), l.slope.at(t+1)
	l.back.run(b.backend)
}

// addLinkGradient adds Σ D(t) a(t-1) for t from first to last, once the batch settles.
func (b *batch) addLinkGradient(link *learningLink, first, last int) {
	if first > last {
		return
	}
	from, to := link.from, link.to
	link.terms = append(link.terms, outerSum{
		sums: link.sums, sumStride: to.units * row, steps: last - first + 1, cold: b.together > 1,
		in: from.output.at(first - 1), inputs: from.units, inStride: from.output.stride,
		delta: to.slope.at(first), outputs: to.units, deltaStride: to.slope.stride,
	})
}

// addRows adds to sums the rows of so many steps, which lie stride apart.
func (b *batch) addRows(sums, rows []float32, steps, stride int) {
	(&outerSum{sums: sums, in: b.ones, inputs: 1, delta: rows, outputs: len(sums) / row, steps: steps, deltaStride: stride}).run(b.backend)
}
