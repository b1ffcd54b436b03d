package art

import (
	"crypto/sha256"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.org/repro/simkernel/isa/isatest"
	"example.org/repro/simkernel/rng"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func near(got float32, want, tolerance float64) bool { return math.Abs(float64(got)-want) <= tolerance }

func TestPeaksMatchSciPy(t *testing.T) {
	rows := must(csv.NewReader(strings.NewReader(string(must(os.ReadFile("testdata/peaks.csv"))))).ReadAll())[1:]
	if len(rows) != 3*(12+10+11+9) {
		t.Fatalf("%d reference peaks", len(rows))
	}
	for _, r := range rows {
		number := func(column int) float64 { return must(strconv.ParseFloat(r[column], 64)) }
		p, c := Setting{stated, number(3), number(4)}, Condition(r[5])
		p.Epsilon, p.Eta = number(1), number(2)
		trace := must(standard.Trace(c, p, 30))
		i := slices.IndexFunc(standard.Network(c).Nodes, func(n Node) bool { return n.Name() == r[6] })
		if !near(trace.Peaks[i], number(7), 1e-5) || !near(trace.PeakTimes[i], number(8), 0.02) {
			t.Errorf("%v: got %v at %v", r, trace.Peaks[i], trace.PeakTimes[i])
		}
	}
}

func plane(mSub, mLex float64) []Setting {
	points := make([]Setting, 2500)
	for i := range points {
		points[i] = Setting{stated, mSub, mLex}
		points[i].Epsilon, points[i].Eta = (float64(i/50)+0.5)/100, (float64(i%50)+0.5)/100
	}
	return points
}

func countPatterns(points []Setting) map[string]int {
	var scores [4][]float32
	for i, c := range Conditions() {
		scores[i] = must(standard.Scores(c, points))
	}
	counts := map[string]int{}
	for i := range points {
		counts[Classify(scores[0][i]-scores[1][i], scores[2][i]-scores[3][i], 0.002).String()]++
	}
	return counts
}

// The counts come from an independent implementation. One cell lies 3e-7 from a boundary.
func TestMapCounts(t *testing.T) {
	for mSub, want := range map[float64][]int{
		1.1: {832, 916, 565, 105, 35, 21, 16, 9, 1},
		1.2: {1028, 662, 530, 191, 34, 24, 23, 8, 0},
		1.3: {1212, 423, 480, 292, 31, 20, 31, 10, 1},
		1.4: {1369, 198, 416, 409, 27, 20, 46, 14, 1},
	} {
		counts := countPatterns(plane(mSub, 1.1))
		for i, pattern := range strings.Fields("LH LL HL HH TL LT TH HT TT") {
			if off := counts[pattern] - want[i]; off < -2 || off > 2 {
				t.Errorf("m_sub %v: %s has %d cells, want %d", mSub, pattern, counts[pattern], want[i])
			}
		}
	}
}

// Every lane has its own parameters here, and so its own pulse edges between the grid's points.
func TestRandomPointsMatchTheReference(t *testing.T) {
	random := rng.Stream(1, "points")
	for _, lone := range []string{"nbr_12", "nbr_13", "nbr_23"} {
		e := Experiment{Solver{0.02, 20.013}, lone}
		for _, c := range Conditions() {
			net := e.unrolled(c)
			runs := c.runs(net, randomPoints(random, 5, 0.5))
			checkAgainstReference(t, e.Solver, net, runs)
		}
	}
}

func checkAgainstReference(t *testing.T, s Solver, net Network, runs []Run) {
	t.Helper()
	for i, trace := range must(s.Trace(net, runs, 1)) {
		for k, want := range referencePeaks(net, runs[i], s.Duration) {
			if !near(trace.Peaks[k], want, 3e-5) {
				t.Errorf("%s peaks at %v, want %v, in %+v", net.Nodes[k].Name(), trace.Peaks[k], want, runs[i])
			}
		}
	}
}

func TestOtherLengthsAndCopiesMatchTheReference(t *testing.T) {
	random := rng.Stream(1, "networks")
	for _, net := range []Network{
		NewNetwork(1, Node{Target, []int{0}}, Node{Neighbour, nil}),
		NewNetwork(2),
		NewNetwork(5, Node{Target, []int{0, 1, 2, 3, 4}}, Node{Neighbour, []int{0, 1, 3, 4}}, Node{Neighbour, []int{1, 2, 3, 4}}),
	} {
		var runs []Run
		for _, p := range randomPoints(random, 4, 0.3) {
			run := Run{Dynamics: p.Dynamics}
			for _, node := range net.Nodes {
				copies := 1
				if node.Role == Neighbour {
					copies = random.IntN(5)
				}
				run.Gains, run.Copies = append(run.Gains, 1+random.Float32()), append(run.Copies, float32(copies))
			}
			runs = append(runs, run)
		}
		checkAgainstReference(t, Solver{0.02, 25}, net, runs)
	}
}

func TestSameBitsOnEveryBackEndAndInAnyLane(t *testing.T) {
	points := randomPoints(rng.Stream(1, "bits"), 37, 0.5)
	isatest.Each(t, func(t *testing.T) {
		hash := sha256.New()
		for _, lone := range []string{"nbr_13", "nbr_23"} {
			e := Experiment{Solver{0.1, 30}, lone}
			for _, c := range Conditions() {
				scores := must(e.Scores(c, points))
				if alone := must(e.Scores(c, points[36:])); alone[0] != scores[36] {
					t.Errorf("%s scores %v alone and %v in company", c, alone[0], scores[36])
				}
				fmt.Fprint(hash, scores, must(e.Trace(c, points[0], 1)))
			}
		}
		if got, want := fmt.Sprintf("%.8x", hash.Sum(nil)), "d1128184b6c536c6"; got != want {
			t.Errorf("hash %s, want %s", got, want)
		}
	})
}

// Without a threshold or inhibition, and with all pulses on throughout, the equations have no kink.
func TestFourthOrderOnASmoothCase(t *testing.T) {
	p := Setting{stated, 1, 1}
	p.Gamma, p.Epsilon, p.Eta, p.PulseSpacing = 0, 0, 0, 0
	at4 := func(step float64) []float32 {
		return must(Experiment{Solver{step, 4}, "nbr_23"}.Trace(HighWord, p, 4)).Samples[1].Activity
	}
	exact := at4(1.0 / 64)
	errorAt := func(step float64) (worst float64) {
		for i, x := range at4(step) {
			worst = max(worst, math.Abs(float64(x-exact[i])))
		}
		return worst
	}
	if order := math.Log2(errorAt(0.5)/errorAt(0.125)) / 2; !(3.7 < order && order < 4.5) {
		t.Errorf("order %.2f, from the errors %g and %g", order, errorAt(0.5), errorAt(0.125))
	}
}

func TestSamplesStayOnTheGrid(t *testing.T) {
	p := Setting{stated, 1, 1}
	p.PulseLength, p.PulseSpacing = 0.03, 0.51 // a pulse within one step, and edges between steps
	e := Experiment{Solver{0.1, 2.05}, "nbr_23"}
	var times []float32
	for _, sample := range must(e.Trace(LowWord, p, 0.52)).Samples {
		times = append(times, sample.Time)
	}
	if want := []float32{0, 0.5, 1, 1.5, 2}; !slices.Equal(times, want) || e.Samples(0.52) != len(want) {
		t.Errorf("samples at %v, %d foreseen", times, e.Samples(0.52))
	}
	checkAgainstReference(t, e.Solver, e.Network(LowWord), LowWord.runs(e.Network(LowWord), []Setting{p}))
}

func TestFailuresNameTheRunAndTheCause(t *testing.T) {
	isatest.Each(t, func(t *testing.T) {
		for want, change := range map[string]func(*Setting){
			"diverged at t = 0.02;": func(p *Setting) { p.Alpha = 1000 },
			"diverged at t = 1.4":   func(p *Setting) { p.MSub = 1e6 }, // when the first item passes γ
			"among 4 chunks":        func(p *Setting) { p.Epsilon = 40 },
		} {
			points := slices.Repeat([]Setting{{stated, 1, 1}}, 20)
			change(&points[18])
			_, err := standard.Scores(HighWord, points)
			if failed, ok := errors.AsType[*RunError](err); !ok || failed.Run != 18 || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q in run 18", err, want)
			}
		}
	})
}

func TestLongDecayEndsInZerosRatherThanDenormals(t *testing.T) {
	trace := must(Experiment{Solver{0.1, 600}, "nbr_23"}.Trace(HighWord, Setting{stated, 1, 1}, 1))
	for _, sample := range trace.Samples {
		for _, x := range sample.Activity {
			if x != 0 && math.Abs(float64(x)) < 1e-19 {
				t.Fatalf("activity %g at t = %v", x, sample.Time)
			}
		}
	}
}

func BenchmarkMap(b *testing.B) {
	points := plane(1.1, 1.1)
	isatest.Each(b, func(b *testing.B) {
		for b.Loop() {
			countPatterns(points)
		}
	})
}
