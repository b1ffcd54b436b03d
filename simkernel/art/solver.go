package art

import (
	"errors"
	"math"
)

// Solver is classical RK4 on a grid of equal steps. A pulse's edge between two grid points splits that step,
// so the input is constant within each. A peak is the highest value at the end of any step.
type Solver struct {
	Step     float64
	Duration float64
}

// A RunError says which of several runs failed.
type RunError struct {
	Run int
	Err error
}

func (e *RunError) Error() string { return e.Err.Error() }
func (e *RunError) Unwrap() error { return e.Err }

// A Trace is the course of one run.
type Trace struct {
	// Peaks and PeakTimes are indexed like Network.Nodes. A node that never rises has 0 in both.
	Peaks, PeakTimes []float32
	Samples          []Sample
}

// A Sample is every node's activity at one time. A chunk's can be negative.
type Sample struct {
	Time     float32
	Activity []float32
}

// Trace runs for the whole duration, with samples as near to the interval apart as whole steps allow.
func (s Solver) Trace(net Network, runs []Run, interval float64) ([]Trace, error) {
	nodes, every := len(net.Nodes), s.stepsPerSample(interval)
	traces := make([]Trace, len(runs))
	for i := range traces {
		traces[i] = Trace{make([]float32, nodes), make([]float32, nodes), []Sample{{0, make([]float32, nodes)}}}
	}
	b := newBatch(s, &net, runs)
	b.watch = func(lane, run int, at float64) {
		trace, now := &traces[run], float32(at*s.Step)
		for i := range b.nodes {
			if peak := b.nodes[i].peak[lane]; peak > trace.Peaks[i] {
				trace.Peaks[i], trace.PeakTimes[i] = peak, now
			}
		}
		if at == float64(len(trace.Samples))*every {
			sample := Sample{now, make([]float32, nodes)}
			for i := range b.nodes {
				sample.Activity[i] = b.nodes[i].state[activity][lane]
			}
			trace.Samples = append(trace.Samples, sample)
		}
	}
	return traces, b.solve()
}

// Samples is the length of a Trace's Samples.
func (s Solver) Samples(interval float64) int {
	return 1 + int(s.onGrid(s.Duration)/s.stepsPerSample(interval))
}

func (s Solver) stepsPerSample(interval float64) float64 { return max(math.Round(interval/s.Step), 1) }

// Scores gives the scores that Trace would, but ends each run as soon as its score cannot change.
func (s Solver) Scores(net Network, runs []Run) ([]float32, error) {
	b := newBatch(s, &net, runs)
	b.shareQuietStart()
	err := b.solve()
	if failed, ok := errors.AsType[*RunError](err); ok {
		// A trace looks after every step, and so can say when.
		if _, exact := s.Trace(net, runs[failed.Run:][:1], s.Duration); exact != nil {
			failed.Err = errors.Unwrap(exact)
		}
	}
	return b.scores, err
}

// onGrid converts a time to steps. What misses a grid point only by rounding lies on it.
func (s Solver) onGrid(t float64) float64 {
	steps := t / s.Step
	if whole := math.RoundToEven(steps); math.Abs(steps-whole) < 1e-6 {
		return whole
	}
	return steps
}
