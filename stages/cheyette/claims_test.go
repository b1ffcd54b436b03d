package cheyette

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"example.org/repro/pipeline/stage"
	"example.org/repro/stages/cheyette/cheyrows"
	"example.org/repro/stages/internal/stagetest"
)

// The values are R's, from drop1(lm(y ~ rich * frequent), ~., test = "F") with sum contrasts.
func TestTheAnalysisOfVariance(t *testing.T) {
	var f facts
	for cell, scores := range [][]float64{{4, 6, 5}, {3, 4}, {9, 7, 8, 10}, {5, 8}} {
		for _, y := range scores {
			f.words = append(f.words, &word{cheyrows.Word{Rich: cell >= 2, Frequent: cell%2 == 1}, map[cheyrows.Condition]float64{cheyrows.Unprimed: y}})
		}
	}
	for i, test := range []struct {
		factor  factor
		size, f float64
	}{{rare, 1.75, 4.51315789}, {rich, 3.25, 15.56578947}, {richAndRare, .25, 0.09210526}} {
		e := between(after(cheyrows.Unprimed), test.factor)(&f)
		if math.Abs(e.size-test.size) > 1e-9 || math.Abs(e.t*e.t-test.f) > 1e-4 || e.degrees != 7 {
			t.Errorf("factor %d: %+v", i, e)
		}
	}
}

// study makes the tables of a network that has all eight effects, and then changes them.
func study(t *testing.T, change func(*cheyrows.Word, *cheyrows.Response)) stagetest.Run {
	var words []cheyrows.Word
	var responses []cheyrows.Response
	for i := range 80 {
		w := cheyrows.Word{Seed: 1, Item: fmt.Sprint(100 + i), Rich: i%2 == 1, Frequent: i/2%2 == 1, Neighbours: int16(i / 4 % 5)}
		gain := float32(1 + i%2 + 1 - i/2%2)
		base := 4 + gain + .5*float32(w.Neighbours)
		for j, less := range []float32{gain / 2, 0, 0, .2, 0, 0, .3, 0, 0} {
			r := cheyrows.Response{
				Replicate: cheyrows.Replicate{Seed: 1, Network: cheyrows.Fatigue}, Target: w.Item, Condition: cheyrows.Conditions[j],
				Primes: 100, Right: 99, N400: base - less + float32((i*i+j*i)%7)/100,
			}
			change(&w, &r)
			responses = append(responses, r)
		}
		words = append(words, w)
	}
	run := stagetest.Run{Tables: map[string][]byte{}}
	stagetest.Put(t, run, cheyrows.Words, words)
	stagetest.Put(t, run, cheyrows.Responses, responses)
	return run
}

func TestEachClaimCanFail(t *testing.T) {
	raise := func(condition cheyrows.Condition) func(*cheyrows.Word, *cheyrows.Response) {
		return func(_ *cheyrows.Word, r *cheyrows.Response) {
			if r.Condition == condition {
				r.N400 += 2
			}
		}
	}
	// A word is changed once for each of the nine conditions, so a flip stays.
	for want, change := range map[string]func(*cheyrows.Word, *cheyrows.Response){
		"":                          func(*cheyrows.Word, *cheyrows.Response) {},
		"learns fails":              func(_ *cheyrows.Word, r *cheyrows.Response) { r.Right = 97 },
		"repetition fails":          raise(cheyrows.Repeated),
		"semantic_priming fails":    raise(cheyrows.Semantic),
		"associative_priming fails": raise(cheyrows.Associated),
		"neighbourhood fails":       func(w *cheyrows.Word, _ *cheyrows.Response) { w.Neighbours = 4 - w.Neighbours },

		"frequency fails, repetition_by_frequency fails":                   func(w *cheyrows.Word, _ *cheyrows.Response) { w.Frequent = !w.Frequent },
		"richness fails, repetition_by_richness fails":                     func(w *cheyrows.Word, _ *cheyrows.Response) { w.Rich = !w.Rich },
		"frequency not applicable, repetition_by_frequency not applicable": func(w *cheyrows.Word, _ *cheyrows.Response) { w.Frequent = false },
	} {
		if got := stagetest.Doubts(t, stagetest.Judge(t, Model.Paper, study(t, change))); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestANetworkThatDidNotLearnIsNotJudged(t *testing.T) {
	rows := stagetest.Judge(t, Model.Paper, study(t, func(_ *cheyrows.Word, r *cheyrows.Response) { r.Right = 89 }))
	for _, c := range rows.Claims[1:] {
		if c.Unjudged != 1 {
			t.Errorf("%+v", c)
		}
	}
}

func TestEveryReadingSetsParametersOfTheModel(t *testing.T) {
	for _, reading := range Model.Readings {
		for _, setting := range reading.Settings {
			key, value, _ := strings.Cut(setting, "=")
			read := slices.ContainsFunc(Model.Stages, func(s stage.Stage) bool {
				return stagetest.Validate(stagetest.Set{key: "nonsense"}, s) != nil && stagetest.Validate(stagetest.Set{key: value}, s) == nil
			})
			if !read {
				t.Errorf("%s: no stage takes %s", reading.Name, setting)
			}
		}
	}
}
