package cheyette

// The timing of a pair: a prime, one blank tick, and a target.
const (
	WordTicks    = 16
	PairTicks    = 2*WordTicks + 1
	firstTaught  = 5 // of a word's ticks
	leastLossDiv = 1e-9
)

// Word is a spelling with its meaning. The zero Word is a blank, which has no targets.
type Word struct{ Spelling, Meaning []float32 }

// Pair is a prime and a target.
type Pair [2]Word

// A lesson has the rows of the primes, or of the targets.
type lesson struct{ spelling, meaning, weight []float32 }

// A learner finds the gradient of the summed loss of some pairs.
type learner struct {
	*network
	lessons   [2]lesson
	gradients map[*link][]float32 // of the links that learn
	sums      []float32
}

// strip is how many sending units have their gradient summed at once, so that the sums stay in the CPU's first cache.
const strip = 5

// padded makes room for the kernels that take 16 weights at a time.
func padded(n int) int { return (n + Lanes - 1) / Lanes * Lanes }

func newLearner(c Config, w Weights, trainInhibition bool) *learner {
	s := &learner{network: newNetwork(c, w, PairTicks), gradients: map[*link][]float32{}}
	s.sums = newRows(padded(strip * len(s.product.out) / Lanes))
	for i := range s.lessons {
		s.lessons[i] = lesson{newRows(c.Input), newRows(c.Semantics), newRows(1)}
	}
	for _, l := range s.links {
		if l.from.Kind != Given {
			l.transposed = make([]float32, len(l.weights))
		}
		if trainInhibition || l.to.Kind != Inhibitory {
			s.gradients[l] = make([]float32, len(l.weights)+Lanes)
		}
	}
	return s
}

// learn sets the gradients from at most Lanes pairs.
func (s *learner) learn(pairs []Pair) {
	in := s.groups[input]
	for i, l := range s.lessons {
		clear(l.spelling)
		clear(l.weight)
		for lane, pair := range pairs {
			if word := pair[i]; word.Spelling != nil {
				setLane(l.spelling, lane, word.Spelling)
				setLane(l.meaning, lane, word.Meaning)
				l.weight[lane] = 1
			}
		}
		for t := 1; t <= WordTicks; t++ {
			copy(in.at(in.output, i*(WordTicks+1)+t), l.spelling)
		}
	}
	for _, l := range s.links {
		if l.transposed != nil {
			l.transpose()
		}
	}
	for _, layer := range s.layers {
		s.forward(layer)
	}
	for i := range s.layers {
		s.backward(s.layers[len(s.layers)-1-i])
	}
}

// transpose takes four senders at a time, which is three times as fast as one.
func (l *link) transpose() {
	senders, receivers, i := l.from.Units, l.to.Units, 0
	of := func(i int) []float32 { return l.weights[i*receivers:][:receivers] }
	for ; i+4 <= senders; i += 4 {
		a, b, c, d := of(i), of(i+1), of(i+2), of(i+3)
		for j := range a {
			to := (*[4]float32)(l.transposed[j*senders+i:])
			to[0], to[1], to[2], to[3] = a[j], b[j], c[j], d[j]
		}
	}
	for ; i < senders; i++ {
		for j, w := range of(i) {
			l.transposed[j*senders+i] = w
		}
	}
}

// backward takes a layer's error back through the whole trial, after that of the layers that it feeds.
func (s *learner) backward(layer []*group) {
	for _, g := range layer {
		clear(g.fatigue)
	}
	for t := PairTicks; t >= 1; t-- {
		for _, g := range layer {
			if t <= PairTicks-g.lag {
				s.stepBack(g, t)
			}
		}
	}
	for _, g := range layer {
		if gradient, learns := s.gradients[g.bias]; learns {
			(&sumLanes{rows: g.biasSums, count: padded(g.Units), totals: gradient}).run(s.backend)
			for _, l := range g.in {
				s.sumGradient(l, s.gradients[l])
			}
		}
	}
}

func (s *learner) stepBack(g *group, t int) {
	for _, l := range g.out {
		if t < PairTicks-l.to.lag {
			s.multiply(l.to.at(l.to.delta, t+1), l.transposed, l.to.Units, g.Units)
		}
	}
	errors, later, delta := s.total(), g.at(g.delta, t+1), g.at(g.delta, t)
	if g.Kind == Inhibitory {
		(&inhibitBack{units: g.Units, errors: errors, later: later, delta: delta, bSums: g.biasSums}).run(s.backend)
		return
	}
	s.teach(g, t, errors)
	(&exciteBack{
		units: g.Units, errors: errors, output: g.at(g.output, t), fatigue: g.fatigue, later: later, delta: delta, bSums: g.biasSums, depth: s.Depth,
	}).run(s.backend)
}

// teach adds the loss's derivative to a group's errors, if it has targets at the tick.
func (s *learner) teach(g *group, tick int, errors []float32) {
	if tick%(WordTicks+1) < firstTaught || g.Name != Semantics && g.Name != spellingCopy {
		return
	}
	l := s.lessons[tick/(WordTicks+1)]
	target := l.meaning
	if g.Name == spellingCopy {
		target = l.spelling
	}
	(&lossSlope{units: g.Units, floor: leastLossDiv, weight: l.weight, output: g.at(g.output, tick), target: target, errors: errors}).run(s.backend)
}

// sumGradient sums a(t-1) ∂E/∂x(t) over the ticks and then the lanes. Each strip's padding is overwritten by the next strip.
func (s *learner) sumGradient(l *link, gradient []float32) {
	from, to := l.from, l.to
	for first := 0; first < from.Units; first += strip {
		senders := min(strip, from.Units-first)
		(&outerSum{
			in: from.at(from.output, 1)[first*Lanes:], inputs: senders, inStride: from.Units * Lanes, cold: true,
			delta: to.at(to.delta, 2), outputs: to.Units, deltaStride: to.Units * Lanes,
			steps: PairTicks - 1 - to.lag, sums: s.sums, sumStride: to.Units * Lanes,
		}).run(s.backend)
		(&sumLanes{rows: s.sums, count: padded(senders * to.Units), totals: gradient[first*to.Units:]}).run(s.backend)
	}
}
