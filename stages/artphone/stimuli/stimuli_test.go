package stimuli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/table"
	"example.org/repro/simkernel/art"
	"example.org/repro/stages/artphone/artrows"
	"example.org/repro/stages/pronounce"
)

const dictionary = `CAT  K AE1 T
CAP  K AE1 P
CUT  K AH1 T
BAT  B AE1 T
A  AH0
NULL  N AH1 L
SKILL  S K IH1 L
ILL  IH1 L
SILL  S IH1 L
STILL  S T IH1 L
SKILLS  S K IH1 L Z
`

func params(list string) Params {
	p := param.Defaults[Params]("")
	p.Stimuli.File = stage.File{Given: true, Data: []byte(list)}
	p.Stimuli.Dictionary = stage.File{Given: true, Data: []byte(dictionary)}
	return p
}

func simulate(t testing.TB, p Params) *stage.Env {
	t.Helper()
	env := stage.NewEnv(t.Context())
	if err := errors.Join(p.Validate(), run(env, p)); err != nil {
		t.Fatal(err)
	}
	return env
}

func rows[Row any](t testing.TB, env *stage.Env, of table.Of[Row]) []Row {
	t.Helper()
	rows, err := of.Decode(env.Tables[of.Name()])
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

// With gains of 1, "cat" among cap, cut and bat is the paper's dense word, and "bat" has the lone neighbour.
func TestThePapersNetworksAreSpecialCases(t *testing.T) {
	p := params("cat\nbat\nM AE P\n")
	p.Stimuli.MSub, p.Stimuli.MLex = 1, 1
	results := rows(t, simulate(t, p), artrows.Stimuli)
	design := art.Experiment{Solver: art.Solver(p.Model.Solver), LoneNeighbour: "nbr_23"}
	for i, c := range []art.Condition{art.HighWord, art.LowWord, art.LowNonword} {
		want, err := design.Scores(c, []art.Setting{{Dynamics: art.Dynamics(p.Model.Dynamics), MSub: 1, MLex: 1}})
		if err != nil || !(math.Abs(float64(results[i].Score-want[0])) < 1e-6) {
			t.Errorf("%+v, but %s scores %v; error %v", results[i], c, want, err)
		}
	}
}

func TestTheMappingByHand(t *testing.T) {
	p := params("skill\n")
	env := simulate(t, p)
	// Of 11 forms, 10 have a second phoneme, 9 a third and 3 a fourth.
	relative := func(count, total, squares float64) float64 { return count / (count + squares/total) }
	phonemes := []float64{relative(4, 11, 29), relative(2, 10, 20), relative(3, 9, 23), relative(3, 3, 9)}
	biphones := []float64{relative(2, 10, 14), relative(2, 9, 13), relative(3, 3, 9)}
	average, gains := 0.0, make([]float32, 4+5)
	for _, x := range slices.Concat(biphones, phonemes) {
		average, gains = average+x/7, append(gains, float32(1+0.4*x))
	}
	m := float32(1 + 0.1*average)
	copy(gains[4:], []float32{m, m, m, m * 3 / 4, 0})
	net := art.NewNetwork(4,
		art.Node{Role: art.Target, Items: []int{0, 1, 2, 3}},
		art.Node{Role: art.Neighbour, Items: []int{0, 2, 3}},    // sill
		art.Node{Role: art.Neighbour, Items: []int{0, 2, 3}},    // still
		art.Node{Role: art.Neighbour, Items: []int{0, 1, 2, 3}}, // skills
		art.Node{Role: art.Neighbour})
	want, err := art.Solver{Step: 0.02, Duration: 33}.Scores(net, []art.Run{{Dynamics: art.Dynamics(p.Model.Dynamics), Gains: gains}})
	got := rows(t, env, artrows.Stimuli)[0]
	if err != nil || got.Type != artrows.Word || got.Neighbours != 3 || got.Phonemes != "S K IH L" ||
		!(math.Abs(float64(got.Score-want[0]))+math.Abs(float64(got.MLex-m))+math.Abs(got.BiphoneProbability-(0.2+2.0/9+1)/3) < 1e-6) {
		t.Errorf("%+v, want the score %v and m_lex %v; error %v", got, want, m, err)
	}

	neighbours := []artrows.Neighbour{
		{Stimulus: "skill", Phonemes: "S T IH L", Word: "still", Change: "replaced", Position: 2},
		{Stimulus: "skill", Phonemes: "S IH L", Word: "sill", Change: "removed", Position: 2},
		{Stimulus: "skill", Phonemes: "S K IH L Z", Word: "skills", Change: "added", Position: 5},
	}
	if got := rows(t, env, artrows.Neighbours); !slices.Equal(got, neighbours) {
		t.Errorf("neighbours %v", got)
	}
	traces := rows(t, env, artrows.StimulusTraces)
	top := slices.MaxFunc(traces, func(a, b artrows.StimulusTrace) int { return cmp.Compare(a.Target, b.Target) })
	if traces[len(traces)-1].Time != 33 || got.Score-top.Target > 0.001 || top.Target > got.Score || math.Abs(float64(top.Time-got.Time)) > 0.2 {
		t.Errorf("the trace peaks with %+v, but the result is %+v", top, got)
	}
}

func TestResultsKeepTheListsOrderAndIgnoreItsCompany(t *testing.T) {
	names := []string{"skills", "Z IH Z", "a", "null", "K AE T", "cap"}
	env := simulate(t, params(strings.Join(names, "\n")))
	for i, got := range rows(t, env, artrows.Stimuli) {
		if want := rows(t, simulate(t, params(names[i])), artrows.Stimuli)[0]; got != want || got.Score <= 0 {
			t.Errorf("%+v, but alone %+v", got, want)
		}
	}
	if len(env.Notes) != 1 || !strings.Contains(env.Notes[0], `"K AE T" as "cat"`) {
		t.Errorf("notes %q", env.Notes)
	}
}

func TestResavedListsGiveTheSameBytes(t *testing.T) {
	want := simulate(t, params("stimulus,phonemes,condition\ncat,,dense\nblick,B L IH K,sparse\n")).Tables
	for _, list := range []string{
		"\ufeffMy stimuli\r\n\r\n Condition ;STIMULUS;Phonemes\r\ndense;cat;\r\n;;\r\nsparse; blick ;/b l ih1 k/\r\n",
		"stimulus\tcondition\tphonemes\ncat\tdense\tK AE1 T\nblick\tsparse\tB  L IH K",
	} {
		if !maps.EqualFunc(simulate(t, params(list)).Tables, want, bytes.Equal) {
			t.Errorf("%q gives other tables", list)
		}
	}
}

func TestBadLists(t *testing.T) {
	for list, want := range map[string]string{
		"stimulus\n":                     "no stimuli",
		"word\ncat\n":                    "could be a header",
		"cat\nblick\n":                   `line 2: "blick" is not in the dictionary`,
		"cat\n\nB L I K\n":               `line 3: "B L I K": unknown phoneme "I"`,
		"cat\nbat\nCAT\n":                `line 3: "CAT" is already on line 1`,
		"stimulus,phonemes\nzz,Z\n":      "at least two phonemes",
		"stimulus,condition\n,dense\n":   "line 2: the stimulus is missing",
		"PK\x03\x04\x14\x00\x00\x00\x08": "workbook",
	} {
		err := run(stage.NewEnv(t.Context()), params(list))
		if blamed, ok := errors.AsType[*stage.ParamError](err); !ok || blamed.Key != fileKey || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", list, err, want)
		}
	}
}

func TestBadSettings(t *testing.T) {
	if p := param.Defaults[Params](""); p.Wanted() || p.Validate() != nil {
		t.Error("the stage is wanted, or refuses, by default")
	}
	for want, change := range map[string]func(*Params){
		"stimuli.dictionary: stimuli.file needs": func(p *Params) { p.Stimuli.Dictionary = stage.File{} },
		"stimuli.file: stimuli.dictionary is":    func(p *Params) { p.Stimuli.File = stage.File{} },
		"stimuli.dictionary: line 1":             func(p *Params) { p.Stimuli.Dictionary.Data = []byte("cat") },
		`stimulus "cat": inhibition among 4`:     func(p *Params) { p.Model.Epsilon, p.Model.Step = 10, 0.1 },
		"artphone.trace_interval: the traces of": func(p *Params) {
			p.Model.Duration, p.Tracing.Interval, p.Stimuli.File.Data = 1000, 0.02, []byte("stimulus,phonemes\n")
			for i := range 100 {
				p.Stimuli.File.Data = fmt.Appendf(p.Stimuli.File.Data, "n%d,B L IH K\n", i)
			}
		},
	} {
		p := params("cat")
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

func FuzzList(f *testing.F) {
	f.Add([]byte("stimulus;phonemes;condition\ncat;;x\n;/B L IH1 K/\n"))
	f.Add([]byte("a\nZ IH Z\n"))
	d, err := pronounce.Parse([]byte(dictionary), params("").Dictionary)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		read, err := params(string(data)).readList(d)
		list := read.stimuli
		if err != nil {
			return
		}
		if len(list) == 0 {
			t.Fatal("no stimuli, and no error")
		}
		for _, s := range list {
			net := network(len(s.form), s.word != "")
			if r := hear(d, s.form).run(net, Params{}); s.name == "" || net.Scored(r.Gains) < 0 {
				t.Fatalf("%+v cannot be scored", s)
			}
		}
	})
}
