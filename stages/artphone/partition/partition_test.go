package partition

import (
	"bytes"
	"errors"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/stage"
	"example.org/repro/simkernel/art"
	"example.org/repro/simkernel/isa/isatest"
	"example.org/repro/stages/artphone/artrows"
)

func partition(t testing.TB, p Params) (*stage.Env, []artrows.Region, []artrows.Example) {
	t.Helper()
	env := stage.NewEnv(t.Context())
	err := errors.Join(p.Validate(), run(env, p))
	regions, errRegions := artrows.Regions.Decode(env.Tables[artrows.Regions.Name()])
	examples, errExamples := artrows.Examples.Decode(env.Tables[artrows.Examples.Name()])
	if err := errors.Join(err, errRegions, errExamples); err != nil {
		t.Fatal(err)
	}
	return env, regions, examples
}

func quick(vary ...string) Params {
	p := param.Defaults[Params]("")
	p.Search.Vary, p.Search.Draws, p.Search.Steps, p.Experiment.Step = vary, 256, 1, 0.1
	return p
}

func TestThePlaneAgreesWithTheGrid(t *testing.T) {
	_, regions, _ := partition(t, param.Defaults[Params](""))
	t.Log(regions)
	for pattern, cells := range map[string]float64{"LH": 832, "LL": 916, "HL": 565, "HH": 105} {
		i := slices.IndexFunc(regions, func(r artrows.Region) bool { return r.Pattern == pattern })
		if i < 0 || i > 3 || !(math.Abs(regions[i].Volume-cells/2500) <= 0.02 && regions[i].High-regions[i].Low < 0.04) {
			t.Errorf("%s has %v of the grid, but the regions are %v", pattern, cells/2500, regions)
		}
	}
}

// A user who sets the example's values must see its pattern.
func TestExamplesShowTheirPatternInAllDimensions(t *testing.T) {
	p := quick("all", "mu=1:3")
	_, regions, examples := partition(t, p)
	if len(regions) < 7 || len(examples) != 17*len(regions) {
		t.Fatalf("%d regions with %d coordinates", len(regions), len(examples))
	}
	decls, err := param.Analyse(reflect.TypeFor[Params]())
	if err != nil {
		t.Fatal(err)
	}
	for point := range slices.Chunk(examples, 17) {
		values := param.Values{"artphone.step": "0.1"}
		for _, e := range point {
			values[param.Key(e.Parameter)] = param.Value(strconv.FormatFloat(e.Value, 'g', -1, 64))
			if e.Value < e.From || e.Value > e.To || e.Parameter == "artphone.mu" && e.To != 3 || e.Parameter == "artphone.beta" && e.To != 1.5 {
				t.Errorf("%+v", e)
			}
		}
		filled, err := decls.Fill(values, 1, "", nil)
		if err != nil {
			t.Fatal(err)
		}
		e := filled.Interface().(Params).Experiment
		var s [4]float32
		for i, c := range art.Conditions() {
			trace, err := e.Design().Trace(c, e.Point(), 30)
			if err != nil {
				t.Fatal(err)
			}
			s[i] = trace.Peaks[e.Design().Network(c).Scored(trace.Peaks)]
		}
		if got := art.Classify(s[0]-s[1], s[2]-s[3], e.Tie).String(); got != point[0].Pattern {
			t.Errorf("%v shows %s", point, got)
		}
	}
}

func TestOnlyTheSeedChangesTheBytes(t *testing.T) {
	same := func(a, b Params) bool {
		first, _, _ := partition(t, a)
		second, _, _ := partition(t, b)
		return maps.EqualFunc(first.Tables, second.Tables, bytes.Equal)
	}
	p, reseeded := quick("eta", "kappa"), quick("eta", "kappa")
	reseeded.Search.Seed++
	if !same(p, quick("artphone.kappa", " Eta=0:0.5")) || same(p, reseeded) {
		t.Error("the tables must depend on the seed, and not on how the space is written")
	}
	want, _, _ := partition(t, p)
	isatest.Each(t, func(t *testing.T) {
		if got, _, _ := partition(t, p); !maps.EqualFunc(got.Tables, want.Tables, bytes.Equal) {
			t.Error("the tables depend on the back end")
		}
	})
}

func TestRefusals(t *testing.T) {
	for vary, want := range map[string]string{
		"":                   "at least one",
		"epsilom":            "some of input, pulse_length",
		"step":               `cannot vary "step"`,
		"all=0:1":            "cannot vary",
		"eta eta=0:1":        "named twice",
		"eta=1:0":            "rising",
		"eta=0:nan":          "rising",
		"eta=0.3":            "FROM:TO",
		"beta=0:1":           "within 0.01:10",
		"lambda":             "lambda is 0, so it needs a range",
		"pulse_length=20:40": "artphone.duration: the run ends at 30",
	} {
		p := quick(strings.Fields(vary)...)
		p.Experiment.Lambda = 0
		if err := p.Validate(); err == nil || !strings.HasPrefix(err.Error(), "partition.vary: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", vary, err, want)
		}
	}
	p := quick("gain=9:10", "alpha=9:10")
	if err := run(stage.NewEnv(t.Context()), p); err == nil || !strings.Contains(err.Error(), "HW at gain = 9.") {
		t.Errorf("got %v, want the point that diverged", err)
	}
}

func FuzzVary(f *testing.F) {
	f.Add("all,eta=0.1:1e0")
	f.Fuzz(func(t *testing.T, vary string) {
		s, err := quick(strings.Split(vary, ",")...).space()
		for _, a := range s.axes {
			if err == nil && !(0 <= a.from && a.from < a.to && a.to <= 100) {
				t.Errorf("%q gives %+v", vary, a)
			}
		}
	})
}

func BenchmarkStage(b *testing.B) {
	for _, vary := range []string{"epsilon,eta", "all"} {
		p := param.Defaults[Params]("")
		p.Search.Vary = strings.Split(vary, ",")
		b.Run(vary, func(b *testing.B) {
			for b.Loop() {
				partition(b, p)
			}
		})
	}
}
