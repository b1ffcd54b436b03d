package art

import (
	"math"
	"math/rand/v2"
	"slices"

	"example.org/repro/simkernel/rng"
)

var (
	standard = Experiment{Solver{Step: 0.02, Duration: 30}, "nbr_23"}
	stated   = Dynamics{Input: 0.1, PulseLength: 6, PulseSpacing: 3, Gain: 1.1, Beta: 1, Alpha: 0.5, Kappa: 0.2,
		Gamma: 0.1, Delta: 0.28, Epsilon: 0.2, Eta: 0.05, Zeta: 0.1, Lambda: 0.1, Mu: 2.2}
)

// randomPoints multiplies every parameter by its own factor within 1 ± spread.
func randomPoints(random *rand.Rand, n int, spread float64) []Setting {
	points := make([]Setting, n)
	for i := range points {
		p := &points[i]
		*p = Setting{stated, 1.2, 1.1}
		for _, x := range []*float64{&p.Input, &p.PulseLength, &p.PulseSpacing, &p.Gain, &p.Beta, &p.Alpha, &p.Kappa,
			&p.Gamma, &p.Delta, &p.Zeta, &p.Lambda, &p.Mu, &p.MSub, &p.MLex} {
			*x *= rng.Uniform(random, 1-spread, 1+spread)
		}
		p.Epsilon, p.Eta = rng.Uniform(random, 0, 0.5), rng.Uniform(random, 0, 0.5)
	}
	return points
}

// referencePeaks is the model as printed, in float64: one chunk per copy, one transmitter per connection,
// and short steps of the midpoint rule between the pulses' edges.
func referencePeaks(net Network, run Run, duration float64) []float64 {
	var nodes []int // into net.Nodes
	for i := range net.Nodes {
		for range int(run.copies(i)) {
			nodes = append(nodes, i)
		}
	}
	type wire struct{ item, chunk int }
	var wires []wire
	for k := net.items; k < len(nodes); k++ {
		for _, j := range net.Nodes[nodes[k]].Items {
			wires = append(wires, wire{j, k})
		}
	}
	levels := make([]int, len(nodes))
	for k, i := range nodes {
		levels[k] = map[Role]int{Phoneme: 1, Biphone: 2, Target: 3, Neighbour: 3}[net.Nodes[i].Role]
	}
	h := func(u float64) float64 { return run.Lambda*u + run.Mu*u*u }
	slope := func(s []float64, t float64) []float64 {
		d, drive := make([]float64, len(s)), make([]float64, len(nodes))
		for n, c := range wires {
			v, w := len(nodes)+2*n, len(nodes)+2*n+1
			q, r := max(s[c.item]-run.Gamma, 0), max(s[c.chunk], 0)
			drive[c.chunk] += q * s[v]
			drive[c.item] += r * s[w]
			d[v], d[w] = run.Zeta*(1-s[v])-h(q)*s[v], run.Zeta*(1-s[w])-h(r)*s[w]
		}
		for j := range net.items {
			input := 0.0
			if start := float64(j) * run.PulseSpacing; start < t && t < start+run.PulseLength {
				input = run.Input
			}
			d[j] = run.Gain * ((run.Beta-s[j])*(input+run.Kappa*drive[j]) - run.Alpha*s[j])
		}
		for k := net.items; k < len(nodes); k++ {
			d[k] = (run.Beta-s[k])*float64(run.Gains[nodes[k]])*drive[k] - run.Delta*s[k]
			for i := net.items; i < len(nodes); i++ {
				if levels[i] == levels[k] && i != k {
					d[k] -= run.Epsilon * max(s[i], 0)
				} else if levels[i] > levels[k] {
					d[k] -= run.Eta * max(s[i], 0)
				}
			}
			d[k] *= run.Gain
		}
		return d
	}
	along := func(s, d []float64, span float64) []float64 {
		for i := range d {
			d[i] = s[i] + span*d[i]
		}
		return d
	}

	edges := []float64{duration}
	for j := range net.items {
		edges = append(edges, float64(j)*run.PulseSpacing, float64(j)*run.PulseSpacing+run.PulseLength)
	}
	slices.Sort(edges)
	state := append(make([]float64, len(nodes)), slices.Repeat([]float64{1}, 2*len(wires))...)
	peaks := make([]float64, len(net.Nodes))
	for i := 1; edges[i-1] < duration; i++ {
		steps := math.Ceil((edges[i] - edges[i-1]) / 0.004)
		span, t := (edges[i]-edges[i-1])/steps, (edges[i]+edges[i-1])/2
		for range int(steps) {
			state = along(state, slope(along(state, slope(state, t), span/2), t), span)
			for k, node := range nodes {
				peaks[node] = max(peaks[node], state[k])
			}
		}
	}
	return peaks
}
