package erp

import (
	"math"
	"slices"

	"example.org/repro/simkernel/fmath"
)

// A scorer measures how well the examples are known.
type scorer struct {
	batch     *batch
	phase     Phase
	examples  []Example
	training  Training
	direction *packedMatrix // from each output unit to each example: its target, scaled to length 1
	mean      []float32     // a block's output over the scored steps
	match     []float32     // its product with each direction, which ranks as the cosine does
}

func newScorer(b *batch, phase Phase, examples []Example, t Training) *scorer {
	units, n := b.layers[targetLayer].units, len(examples)
	direction := Matrix{units, n, make([]float32, units*n)}
	for i, e := range examples {
		var on float32
		for _, y := range e.target(phase) {
			on += y
		}
		length := float32(math.Sqrt(float64(max(on, 1))))
		for unit, y := range e.target(phase) {
			direction.Set(unit, i, y/length)
		}
	}
	return &scorer{b, phase, examples, t, pack(direction, false), newRows(units), newRows(n)}
}

// score runs every example with the current weights.
func (s *scorer) score(epoch int) (Milestone, []Outcome) {
	b, point, outcomes := s.batch, Milestone{Epoch: epoch}, make([]Outcome, len(s.examples))
	output := &b.layers[targetLayer].output
	b.forwardShared()
	for first := 0; first < len(outcomes); first += row {
		b.forward(&b.blocks[first/row])
		clear(s.mean)
		b.addRows(s.mean, output.at(b.firstScored), s.training.Scored, output.stride)
		for i := range s.mean {
			s.mean[i] /= float32(s.training.Scored)
		}
		s.direction.multiply(b.backend, s.match, s.mean, true)
		var winners [row]float32
		(&argmax{rows: s.match, count: len(s.examples), winners: winners[:]}).run(b.backend)
		for lane, e := range s.examples[first:min(first+row, len(outcomes))] {
			target, closest := e.target(s.phase), int(winners[lane])
			o := Outcome{
				Loss: s.loss(output, lane, target), Closest: closest, Strict: s.strict(lane, target),
				Nearest: slices.Equal(s.examples[closest].target(s.phase), target),
			}
			outcomes[first+lane] = o
			point.Loss += float64(float64(e.Weight) * o.Loss)
			if o.Nearest {
				point.Nearest++
			}
			if o.Strict {
				point.Strict++
			}
		}
	}
	return point, outcomes
}

func (s *scorer) strict(lane int, target []float32) bool {
	for unit, y := range target {
		if on := float64(s.mean[unit*row+lane]) > s.training.StrictThreshold; on != (y == 1) {
			return false
		}
	}
	return true
}

// loss returns -Σ [y ln a + (1 - y) ln(1 - a)]. It multiplies the likelihoods, and takes a logarithm only before
// their product would underflow.
func (s *scorer) loss(output *history, lane int, target []float32) float64 {
	loss, product := 0.0, 1.0
	for t := s.batch.firstScored; t <= s.batch.steps; t++ {
		a := output.at(t)[lane:]
		for unit, y := range target {
			likelihood := float64(a[unit*row])
			if y == 0 {
				likelihood = 1 - likelihood
			}
			if likelihood <= 0 { // an envelope that peaks above 1 can take a there too
				likelihood = s.training.ErrorFloor
			}
			if product = float64(product * likelihood); product < 1e-200 {
				loss, product = loss-fmath.Log(product), 1
			}
		}
	}
	return loss - fmath.Log(product)
}
