package artmaps

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/table"
	"example.org/repro/stages/artphone/artrows"
)

func simulate(t *testing.T, change func(*Params)) *stage.Env {
	t.Helper()
	p, env := param.Defaults[Params](""), stage.NewEnv(t.Context())
	change(&p)
	if err := errors.Join(p.Validate(), run(env, p)); err != nil {
		t.Fatal(err)
	}
	return env
}

func rows[Row any](t *testing.T, env *stage.Env, of table.Of[Row]) []Row {
	t.Helper()
	rows, err := of.Decode(env.Tables[of.Name()])
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func humanShares(t *testing.T, env *stage.Env) []artrows.Share {
	return slices.DeleteFunc(rows(t, env, artrows.Shares), func(s artrows.Share) bool { return s.Pattern != artrows.HumanPattern })
}

// The expected values here and below come from an independent implementation.
func TestDefaultRun(t *testing.T) {
	env := simulate(t, func(*Params) {})
	want := []artrows.Score{
		{Condition: artrows.HighWord, Node: "word_123", Score: 0.455626}, {Condition: artrows.LowWord, Node: "word_123", Score: 0.487428},
		{Condition: artrows.HighNonword, Node: "bi_12", Score: 0.416672}, {Condition: artrows.LowNonword, Node: "bi_23", Score: 0.321101},
	}
	if got := rows(t, env, artrows.Scores); !slices.EqualFunc(got, want, func(a, b artrows.Score) bool {
		return a.Condition == b.Condition && a.Node == b.Node && math.Abs(float64(a.Score-b.Score)) < 1e-5 && a.Ceiling == 1
	}) {
		t.Errorf("scores %v, want %v", got, want)
	}

	maps := []artrows.Share{
		{MSub: 1.1, MLex: 1.1, Amplified: artrows.AmplifiedNone, Cells: 832},
		{MSub: 1.2, MLex: 1.1, Amplified: artrows.AmplifiedSublexical, Cells: 1028},
		{MSub: 1.3, MLex: 1.1, Amplified: artrows.AmplifiedSublexical, Cells: 1212},
		{MSub: 1.4, MLex: 1.1, Amplified: artrows.AmplifiedSublexical, Cells: 1369},
		{MSub: 1.1, MLex: 1.4, Amplified: artrows.AmplifiedLexical, Cells: 347}, // 13.9%
	}
	if got := humanShares(t, env); !slices.EqualFunc(got, maps, func(a, b artrows.Share) bool {
		return a.MSub == b.MSub && a.MLex == b.MLex && a.Amplified == b.Amplified && max(a.Cells-b.Cells, b.Cells-a.Cells) <= 2
	}) {
		t.Errorf("shares %v, want %v", got, maps)
	}

	counts := []int{len(rows(t, env, artrows.Shares)), len(rows(t, env, artrows.Cells)), len(rows(t, env, artrows.Peaks)), len(rows(t, env, artrows.Traces))}
	if want := []int{5 * 9, 5 * 2500, 42, 42 * 151}; !slices.Equal(counts, want) {
		t.Errorf("%v rows, want %v", counts, want)
	}
	size := 0
	for _, data := range env.Tables {
		size += len(data)
	}
	if size > 600_000 {
		t.Errorf("the tables take %d bytes of the golden set", size)
	}
}

func TestOtherReadings(t *testing.T) {
	for name, reading := range map[string]struct {
		change func(*Params)
		want   [3]float64 // % of LH at m_sub 1.1, 1.2 and 1.4
	}{
		"no ties":       {func(p *Params) { p.Experiment.Tie = 0 }, [...]float64{34, 42, 57}},
		"wide ties":     {func(p *Params) { p.Experiment.Tie = 0.02 }, [...]float64{26, 32, 42}},
		"pulses 6/6":    {func(p *Params) { p.Experiment.PulseSpacing = 6 }, [...]float64{30, 34, 40}},
		"pulses 4/2":    {func(p *Params) { p.Experiment.PulseLength, p.Experiment.PulseSpacing = 4, 2 }, [...]float64{8, 6, 2}},
		"smaller plane": {func(p *Params) { p.Experiment.Plane = 0.25 }, [...]float64{42, 48, 44}},
		"nbr_12":        {func(p *Params) { p.Experiment.LoneNeighbour = "nbr_12" }, [...]float64{0.5, 0, 0}},
	} {
		shares := humanShares(t, simulate(t, func(p *Params) {
			p.Maps = Maps{20, []float64{1.1, 1.2, 1.4}}
			reading.change(p)
		}))
		for i, want := range reading.want {
			if got := 100 * shares[i].Share; !(math.Abs(got-want) <= 0.75) {
				t.Errorf("%s: %v%% at m_sub %v, want %v", name, got, shares[i].MSub, want)
			}
		}
	}
}

func TestACellIsTheTracedPointAtItsCentre(t *testing.T) {
	env := simulate(t, func(p *Params) {
		p.Maps = Maps{65, []float64{1.1}} // more than one batch
		p.Experiment.Plane, p.Experiment.Epsilon, p.Experiment.Eta, p.Experiment.Step = 0.65, 0.645, 0.015, 0.1
	})
	s, cells := rows(t, env, artrows.Scores), rows(t, env, artrows.Cells)
	c := cells[64*65+1]
	if len(cells) != 65*65 || c.Epsilon != 0.645 || c.Eta != 0.015 || c.WordEffect != s[0].Score-s[1].Score || c.NonwordEffect != s[2].Score-s[3].Score {
		t.Errorf("%+v of %d cells, but the scores are %v", c, len(cells), s)
	}
}

func TestRefusals(t *testing.T) {
	for want, change := range map[string]func(*Params){
		"artphone.duration: the run ends at 30":         func(p *Params) { p.Experiment.PulseSpacing = 13 },
		"artphone.map_m: give 1 to":                     func(p *Params) { p.Maps.M = nil },
		"artphone.map_m: the values must rise":          func(p *Params) { p.Maps.M = []float64{1.2, 1.2} },
		"artphone.map_side: the maps would have":        func(p *Params) { p.Maps.Side = 1000 },
		"artphone.map_side: 3000000 simulations":        func(p *Params) { p.Maps.Side, p.Experiment.Step = 500, 0.001 },
		"at the traced point: the solution diverged at": func(p *Params) { p.Experiment.Alpha, p.Experiment.Step = 10, 1 },
		"LW at ε = ": func(p *Params) { p.Experiment.Plane, p.Experiment.Step = 10, 0.2 },
	} {
		p := param.Defaults[Params]("")
		change(&p)
		err := p.Validate()
		if err == nil {
			err = run(stage.NewEnv(t.Context()), p)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestInterruption(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := run(stage.NewEnv(ctx), param.Defaults[Params]("")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkStage(b *testing.B) {
	p := param.Defaults[Params]("")
	for b.Loop() {
		if err := run(stage.NewEnv(b.Context()), p); err != nil {
			b.Fatal(err)
		}
	}
}
