package art

import (
	"math/rand/v2"
	"slices"
	"testing"

	"example.org/repro/simkernel/rng"
)

// restlessPoints are random, and many of them stay active or become so again after the input.
func restlessPoints(random *rand.Rand) []Setting {
	points := randomPoints(random, 3000, 0.95)
	for i := range 1000 {
		// Little inhibition and much feedback: resonance outlasts the input.
		p := &points[i]
		p.Epsilon, p.Eta, p.Kappa, p.Zeta = p.Epsilon/5, p.Eta/5, p.Kappa*4, p.Zeta*3
		// Chunks that hardly fade and transmitter that runs out: items fall below γ, and can return.
		p = &points[1000+i]
		p.Epsilon, p.Eta, p.Kappa, p.Delta, p.Mu = p.Epsilon/10, p.Eta/10, p.Kappa*3, p.Delta/30, p.Mu*2
	}
	return points
}

// A return of activity seldom beats the first peak, so scores alone would let a careless rule pass.
func TestNoItemWakesInADecidedRun(t *testing.T) {
	net := standard.unrolled(HighWord)
	runs := HighWord.runs(net, restlessPoints(rng.Stream(1, "decided")))
	asleep, decided, woke := make([]bool, len(runs)), make([]bool, len(runs)), map[int]bool{}
	b := newBatch(Solver{0.05, 60}, &net, runs)
	b.watch = func(lane, run int, at float64) {
		awake := slices.ContainsFunc(b.nodes[:net.items], func(n node) bool { return float64(n.state[activity][lane]) > runs[run].Gamma })
		switch {
		case awake && decided[run]:
			t.Fatalf("an item wakes at step %v of %+v", at, runs[run])
		case awake && asleep[run]:
			woke[run] = true
		case !awake && at >= b.legs[lane].silence:
			asleep[run], decided[run] = true, decided[run] || runs[run].decided(&net, b.nodes, lane)
		}
	}
	if err := b.solve(); err != nil || len(woke) < 10 || !slices.Contains(decided, true) {
		t.Errorf("items woke in %d undecided runs, too few to test the rule; error %v", len(woke), err)
	}
}

// The scores come from the unrolled kernels and end early. The traces come from the general one and do not.
func TestEndingEarlyChangesNoScore(t *testing.T) {
	random := rng.Stream(1, "early")
	for _, c := range Conditions() {
		points := restlessPoints(random)
		e := Experiment{Solver{0.05, 60}, "nbr_23"}
		net, scores, late := e.Network(c), must(e.Scores(c, points)), 0
		for i, trace := range must(e.Solver.Trace(net, c.runs(net, points), 60)) {
			scored := net.Scored(trace.Peaks)
			if scores[i] != trace.Peaks[scored] {
				t.Errorf("%s scores %v, but %v in a full run, at %+v", c, scores[i], trace.Peaks[scored], points[i])
			}
			if _, silence := points[i].Pulse(2); float64(trace.PeakTimes[scored]) > silence+3 {
				late++
			}
		}
		if late < 20 {
			t.Errorf("%s: only %d peaks come long after the input, too few to test the rule", c, late)
		}
	}
}

func TestASharedStartChangesNoScore(t *testing.T) {
	random := rng.Stream(1, "quiet")
	for _, common := range randomPoints(random, 100, 0.95) {
		e, points := Experiment{Solver{rng.Uniform(random, 0.02, 0.2), 25}, "nbr_23"}, randomPoints(random, 4*lanes, 0.5)
		for i := range points {
			common.Epsilon, common.Eta = points[i].Epsilon, points[i].Eta
			points[i].Dynamics = common.Dynamics
		}
		if shared, own := must(e.Scores(HighWord, points)), must(e.Scores(HighWord, points[:lanes])); !slices.Equal(shared[:lanes], own) {
			t.Errorf("%v, but %v without sharing, at %+v", shared[:lanes], own, common)
		}
	}
}
