package art

import (
	"errors"
	"fmt"
	"math"

	"example.org/repro/simkernel/isa"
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
	if whole := math.Round(steps); math.Abs(steps-whole) < 1e-6 {
		return whole
	}
	return steps
}

// The most steps between two looks at a run. The looks fall at times of the run's own, whatever the other lanes do.
const (
	stepsWhileHearing = 150
	stepsAfterwards   = 25
)

// A batch feeds runs through the lanes. Each lane keeps its own time, and takes the next run when it is free.
type batch struct {
	Solver
	*block
	net     *Network
	runs    []Run
	started int
	legs    [lanes]leg
	scores  []float32
	peaks   []float32 // scratch
	// watch, if set, is called after every step, and runs do not end early.
	watch func(lane, run int, at float64)
}

// A leg is a stretch of equal steps under constant input. Times are in steps of the grid.
type leg struct {
	run     int
	end     float64
	left    int     // steps; 0 in an idle lane
	size    float64 // of each
	hearing bool    // the last pulse is not over when the leg ends
}

func newBatch(s Solver, net *Network, runs []Run) *batch {
	return &batch{Solver: s, block: newBlock(net), net: net, runs: runs,
		scores: make([]float32, len(runs)), peaks: make([]float32, len(net.Nodes))}
}

func (b *batch) solve() error {
	for lane := range lanes {
		if err := b.takeRun(lane); err != nil {
			return err
		}
	}
	backend := isa.Active()
	for {
		steps := math.MaxInt
		for lane := range b.legs {
			if left := b.legs[lane].left; left > 0 {
				steps = min(steps, left)
			}
		}
		switch {
		case steps == math.MaxInt:
			return nil
		case b.watch != nil:
			steps = 1
		}
		b.args.steps = steps
		b.net.kernel(&b.args, backend)
		for lane := range b.legs {
			if l := &b.legs[lane]; l.left > 0 {
				if l.left -= steps; l.left == 0 || b.watch != nil {
					if err := b.look(lane); err != nil {
						return err
					}
				}
			}
		}
	}
}

// look checks a lane, and at the end of its leg gives it the next.
func (b *batch) look(lane int) error {
	l := &b.legs[lane]
	run, at := &b.runs[l.run], l.end-float64(l.left)
	if !b.sound(lane, run.Beta) {
		return &RunError{l.run, fmt.Errorf("the solution diverged at t = %.6g; it needs a step shorter than %g", at*b.Step, b.Step)}
	}
	if b.watch != nil {
		b.watch(lane, l.run, at)
	}
	switch {
	case l.left > 0:
		return nil
	case at < b.onGrid(b.Duration) && (l.hearing || b.watch != nil || !run.decided(b.net, b.nodes, lane)):
		b.flush(lane)
		b.nextLeg(lane)
		return nil
	}
	for i := range b.nodes {
		b.peaks[i] = b.nodes[i].peak[lane]
	}
	b.scores[l.run] = b.peaks[b.net.Scored(b.peaks)]
	return b.takeRun(lane)
}

func (b *batch) takeRun(lane int) error {
	if b.started == len(b.runs) {
		b.setStep(lane, &Dynamics{}, 0)
		return nil
	}
	run := &b.runs[b.started]
	if err := b.checkStable(run); err != nil {
		return &RunError{b.started, err}
	}
	b.legs[lane] = leg{run: b.started}
	b.started++
	b.start(lane, run)
	b.nextLeg(lane)
	return nil
}

// checkStable refuses a step that is too long for the inhibition within a level. That would not diverge, since
// chunks below 0 inhibit nothing, but chatter and give wrong peaks. RK4 is stable up to a rate of 2.78 per step.
func (b *batch) checkStable(run *Run) error {
	var words float32
	for k := range b.net.words {
		words += run.copies(b.net.items + k)
	}
	rivals := max(float64(words), float64(b.net.items)) - 1
	if rate := run.Gain * (run.Delta + float64(run.Epsilon*rivals)); rate*b.Step > 2 {
		return fmt.Errorf("inhibition among %g chunks is too fast for the solver; it needs a step shorter than %.2g", rivals+1, 1.9/rate)
	}
	return nil
}

// nextLeg goes on to the next edge of a pulse, the end of the run or the next look, whichever comes first.
func (b *batch) nextLeg(lane int) {
	l := &b.legs[lane]
	run, from := &b.runs[l.run], l.end
	to, silence := b.onGrid(b.Duration), 0.0
	for j := range b.net.items {
		start, end := run.Pulse(j)
		start, silence = b.onGrid(start), b.onGrid(end)
		b.nodes[j].gain[lane] = 0
		switch {
		case from < start:
			to = min(to, start)
		case from < silence:
			to, b.nodes[j].gain[lane] = min(to, silence), float32(run.Input)
		}
	}
	steps, size := min(math.Floor(to)-from, stepsWhileHearing), 1.0
	switch {
	case from != math.Floor(from) || steps == 0:
		l.end = min(to, math.Floor(from)+1)
		steps, size = 1, l.end-from
	case from >= silence:
		steps = min(steps, stepsAfterwards)
		fallthrough
	default:
		l.end = from + steps
	}
	if size != l.size {
		b.setStep(lane, &run.Dynamics, size*b.Step)
	}
	l.left, l.size, l.hearing = int(steps), size, l.end < silence
}
