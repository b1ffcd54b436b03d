package cheyette

import "math"

// reference is the equations in float64, one pair and one unit at a time, and with all groups moving together.
type reference struct {
	Config
	links   Weights
	weights [][]float64
}

func newReference(c Config, w Weights) *reference {
	r := &reference{Config: c, links: w, weights: make([][]float64, len(w))}
	for i, l := range w {
		for _, x := range l.Values {
			r.weights[i] = append(r.weights[i], float64(x))
		}
	}
	return r
}

type unit struct {
	group string
	index int
}

// A state has a unit's values at a tick, or the loss's derivatives by them.
type state struct{ x, n, f, o, a float64 }

type history map[unit]*[PairTicks + 2]state

func (h history) of(g Group, index int) *[PairTicks + 2]state {
	u := unit{g.Name, index}
	if h[u] == nil {
		h[u] = new([PairTicks + 2]state)
	}
	return h[u]
}

func (r *reference) eachWeight(visit func(link, at int, l Link, i, j int)) {
	for k, l := range r.links {
		for at := range l.Values {
			visit(k, at, l, at/l.To.Units, at%l.To.Units)
		}
	}
}

func (r *reference) eachUnit(visit func(g Group, j int)) {
	for _, l := range r.links {
		for j := 0; j < l.To.Units && l.From.Name == bias; j++ {
			visit(l.To, j)
		}
	}
}

// shown gives the word on the input at a tick, and whether it is taught.
func shown(p Pair, t int) (Word, bool) {
	switch {
	case 1 <= t && t <= 16:
		return p[0], t >= 5 && p[0].Spelling != nil
	case 18 <= t && t <= 33:
		return p[1], t >= 22
	}
	return Word{}, false
}

func target(p Pair, g Group, j, t int) (y float64, taught bool) {
	word, taught := shown(p, t)
	switch {
	case taught && g.Name == Semantics:
		return float64(word.Meaning[j]), true
	case taught && g.Name == spellingCopy:
		return float64(word.Spelling[j]), true
	}
	return 0, false
}

func (r *reference) run(p Pair) (h history, loss float64) {
	h = history{}
	for t := 1; t <= PairTicks; t++ {
		h.of(Group{Name: bias}, 0)[t-1].a = 1
		word, _ := shown(p, t)
		for i, x := range word.Spelling {
			h.of(Group{Name: input}, i)[t].a = float64(x)
		}
		r.eachWeight(func(k, at int, l Link, i, j int) { h.of(l.To, j)[t].x += r.weights[k][at] * h.of(l.From, i)[t-1].a })
		r.eachUnit(func(g Group, j int) {
			s, before := &h.of(g, j)[t], h.of(g, j)[t-1]
			s.n = .5*s.x + .5*before.n
			s.f = 1 / (1 + math.Exp(-max(-15, min(15, s.n))))
			s.o = .06*s.f + .94*before.o
			s.a = s.f * (1 - float64(r.Depth)*s.o)
			if g.Kind == Inhibitory {
				s.a = max(0, s.n) + max(0, s.n-float64(r.Elbow))
			}
			if y, taught := target(p, g, j, t); taught {
				loss -= y*math.Log(s.a) + (1-y)*math.Log(1-s.a)
			}
		})
	}
	return h, loss
}

func (r *reference) gradient(pairs ...Pair) [][]float64 {
	gradient := make([][]float64, len(r.weights))
	for k := range gradient {
		gradient[k] = make([]float64, len(r.weights[k]))
	}
	depth := float64(r.Depth)
	for _, p := range pairs {
		h, _ := r.run(p)
		by := history{}
		for t := PairTicks; t >= 1; t-- {
			r.eachUnit(func(g Group, j int) {
				s, d, later := h.of(g, j)[t], &by.of(g, j)[t], by.of(g, j)[t+1]
				if y, taught := target(p, g, j, t); taught {
					d.a += (1-y)/(1-s.a) - y/s.a
				}
				d.n = .5 * later.n
				if g.Kind == Inhibitory {
					for _, kink := range []float64{0, float64(r.Elbow)} {
						if s.n > kink {
							d.n += d.a
						}
					}
				} else {
					d.o = .94*later.o - depth*s.f*d.a
					d.f = d.a*(1-depth*s.o) + .06*d.o
					d.n += d.f * s.f * (1 - s.f)
				}
				d.x = .5 * d.n
			})
			r.eachWeight(func(k, at int, l Link, i, j int) {
				by.of(l.From, i)[t-1].a += r.weights[k][at] * by.of(l.To, j)[t].x
				gradient[k][at] += h.of(l.From, i)[t-1].a * by.of(l.To, j)[t].x
			})
		}
	}
	return gradient
}
