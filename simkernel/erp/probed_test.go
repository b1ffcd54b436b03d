package erp

import (
	"slices"
	"testing"

	"example.org/repro/simkernel/isa/isatest"
	"example.org/repro/simkernel/probe"
	"example.org/repro/simkernel/rng"
)

// In the reference a lost unit is one whose bias holds it at 0.
func TestProbedLanesMatchTheReference(t *testing.T) {
	const steps = 30
	sizes := Sizes{7, 6, 11, 9, 4}
	inputs, _ := randomPairs(sizes)
	layers, projections := Sites()
	probes := []probe.Probe{{}, {NoFatigue: true}}
	for _, site := range slices.Concat(layers, projections) {
		probes = append(probes, probe.Probe{Seed: 3, Lesion: .4, LesionSite: site})
	}
	for _, p := range probes {
		c, w := lively(sizes, gated)
		c.Clamp = MaxClamp
		r := newReference(c, w)
		if p.NoFatigue {
			r.Envelope = EnvelopeNone
		}
		for projection, weights := range r.w {
			for _, i := range p.Lost(probe.Projection(string(projection.From), string(projection.To)), len(weights)) {
				weights[i] = 0
			}
			if projection.From == Bias {
				for _, i := range p.Lost(string(projection.To), len(weights)) {
					weights[i] = -1e9
				}
			}
		}
		var shown [row][][]float32
		var want [row]trace
		stream := rng.Stream(1, "lanes")
		for lane := range shown {
			for len(shown[lane]) < steps {
				shown[lane] = append(shown[lane], slices.Repeat([][]float32{inputs[stream.IntN(len(inputs))]}, 1+stream.IntN(9))...)
			}
			want[lane] = r.run(shown[lane], nil)
		}
		isatest.Each(t, func(t *testing.T) {
			n := must(NewProbed(c, w, &p))
			for range 2 { // the second round starts from a reset
				n.Reset()
				for step := range steps {
					for lane := range shown {
						n.Show(lane, shown[lane][step])
					}
					for lane, serp := range n.Step() {
						sum := 0.0
						for _, a := range want[lane][step+1][Semantics].a {
							sum += a
						}
						near(t, float64(serp), sum/float64(sizes.Semantics), 1e-5, p.LesionSite, "sERP at step", step+1)
						for _, layer := range layers {
							for unit, a := range want[lane][step+1][Layer(layer)].a {
								near(t, float64(n.Outputs(layer)[unit*row+lane]), a, 1e-5, p.LesionSite, layer, step+1)
							}
						}
					}
				}
			}
		})
	}
}
