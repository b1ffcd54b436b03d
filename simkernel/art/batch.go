package art

import (
	"fmt"
	"math"
	"slices"

	"example.org/repro/simkernel/isa"
)

// These count a run's own steps, so that nothing depends on the other lanes.
const (
	inspectEvery = 150 // for divergence and denormals
	decideEvery  = 25  // once the input has ended
)

// A batch feeds runs through the lanes. Each lane keeps its own time, and takes the next run when it is free.
type batch struct {
	Solver
	*block
	net     *Network
	last    float64 // the duration, in steps
	runs    []Run
	started int
	legs    [lanes]leg
	scores  []float32
	peaks   []float32 // scratch
	// Every run starts at quietUntil, with its items' activity from quiet.
	quietUntil float64
	quiet      []float32
	// watch, if set, is called after every step, and runs do not end early.
	watch func(lane, run int, at float64)
}

// A leg is a stretch of equal steps under constant input. Times are in steps of the grid.
type leg struct {
	run     int
	end     float64
	left    int     // steps; 0 in an idle lane
	size    float64 // of each
	silence float64 // when the run's last pulse ends
}

func newBatch(s Solver, net *Network, runs []Run) *batch {
	return &batch{Solver: s, block: newBlock(net), net: net, last: s.onGrid(s.Duration), runs: runs,
		scores: make([]float32, len(runs)), peaks: make([]float32, len(net.Nodes))}
}

// shareQuietStart simulates only once the steps before any chunk stirs, if the runs differ in nothing that acts by then.
func (b *batch) shareQuietStart() {
	if len(b.runs) < 4*lanes {
		return
	}
	common := b.runs[0].Dynamics
	for i := range b.runs {
		if common.Epsilon, common.Eta = b.runs[i].Epsilon, b.runs[i].Eta; common != b.runs[i].Dynamics {
			return
		}
	}
	solver := Solver{b.Step, min(b.Duration, inspectEvery*b.Step) - b.Step}
	probe := newBatch(solver, b.net, []Run{{Dynamics: common, Gains: slices.Repeat([]float32{1}, len(b.nodes))}})
	probe.watch = func(lane, _ int, at float64) {
		for k := b.net.items; k < len(b.nodes); k++ {
			if n := &probe.nodes[k]; n.peak[lane] != 0 || n.state[activity][lane] != 0 {
				return
			}
		}
		if at == b.quietUntil+1 {
			b.quietUntil, b.quiet = at, b.quiet[:0]
			for j := range b.net.items {
				b.quiet = append(b.quiet, probe.nodes[j].state[activity][lane])
			}
		}
	}
	_ = probe.solve() // a run that fails does so again, after the last quiet step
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

// look checks a lane, and at the end of its leg gives it the next leg or run.
func (b *batch) look(lane int) error {
	l := &b.legs[lane]
	run, at := &b.runs[l.run], l.end-float64(l.left)
	finished := at >= b.last || at >= l.silence && b.watch == nil && run.decided(b.net, b.nodes, lane)
	due := at == float64(int(at)/inspectEvery*inspectEvery)
	if (finished || due || b.watch != nil) && !b.sound(lane, run.Beta) {
		return &RunError{l.run, fmt.Errorf("the solution diverged at t = %.6g; it needs a step shorter than %g", at*b.Step, b.Step)}
	}
	if b.watch != nil {
		b.watch(lane, l.run, at)
	}
	if finished {
		for i := range b.nodes {
			b.peaks[i] = b.nodes[i].peak[lane]
		}
		b.scores[l.run] = b.peaks[b.net.Scored(b.peaks)]
		return b.takeRun(lane)
	}
	if due {
		b.flush(lane)
	}
	if l.left == 0 {
		b.nextLeg(lane)
	}
	return nil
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
	_, silence := run.Pulse(b.net.items - 1)
	b.legs[lane] = leg{run: b.started, end: b.quietUntil, silence: b.onGrid(silence)}
	b.started++
	b.start(lane, run)
	for j, x := range b.quiet {
		b.nodes[j].state[activity][lane] = x
	}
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
	to, every := b.last, decideEvery
	for j := range b.net.items {
		b.nodes[j].gain[lane] = 0
		if from >= l.silence {
			continue
		}
		every = inspectEvery
		start, end := run.Pulse(j)
		if start, end = b.onGrid(start), b.onGrid(end); from < start {
			to = min(to, start)
		} else if from < end {
			to, b.nodes[j].gain[lane] = min(to, end), float32(run.Input)
		}
	}
	l.end = min(math.Floor(to), float64((int(from)/every+1)*every))
	steps, size := l.end-from, 1.0
	if from != math.Floor(from) || steps == 0 {
		l.end = min(to, math.Floor(from)+1)
		steps, size = 1, l.end-from
	}
	if size != l.size {
		b.setStep(lane, &run.Dynamics, size*b.Step)
	}
	l.left, l.size = int(steps), size
}
