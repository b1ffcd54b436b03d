package experiment_test

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/table"
	"example.org/repro/stages/internal/stagetest"
	"example.org/repro/stages/n400/experiment"
	"example.org/repro/stages/n400/lexicon"
	"example.org/repro/stages/n400/n400rows"
	"example.org/repro/stages/n400/pairs"
	"example.org/repro/stages/n400/pretrain"
	"example.org/repro/stages/n400/train"
)

type set = stagetest.Set

var trialTable = table.Declare[experiment.Trial]("experiment_trials", "")

var study = set{
	"lexicon.file": "cat\ndog\ncot\n", "pretrain.epochs": "200", "train.epochs": "200", "pretrain.rate": "0.01", "train.rate": "0.01",
	"pairs.gap_steps": "3",
}

const cleanPairs = `prime,target,condition
cat,cat,same
dog,dog,same
dog,cat,other
cot,cat,other
,cat,alone
tt,gad,new
`

func trained(t testing.TB) stagetest.Run {
	return stagetest.Start(t, study, lexicon.Stage, pretrain.Stage, train.Stage)
}

func with(file string) set { return study.With(set{"pairs.file": file}) }

func TestAgainstThePairsStage(t *testing.T) {
	run := trained(t).Then(t, with(cleanPairs), pairs.Stage, experiment.Stage)
	want := map[[2]string]n400rows.Amplitudes{}
	for _, trial := range stagetest.Rows(t, run, n400rows.Trials) {
		want[[2]string{trial.Prime, trial.Item}] = trial.Amplitudes
	}
	trials := stagetest.Rows(t, run, trialTable)
	for _, trial := range trials {
		if c := trial.Condition; (c == "same" || c == "other") && trial.Amplitudes != want[[2]string{trial.Prime, trial.Target}] {
			t.Errorf("got %+v, want %+v", trial, want[[2]string{trial.Prime, trial.Target}])
		}
	}

	waves := map[string][]float32{}
	for _, p := range stagetest.Rows(t, run, experiment.Tables.Waves) {
		waves[p.Condition] = append(waves[p.Condition], p.Value)
	}
	for _, p := range stagetest.Rows(t, run, n400rows.SERP) {
		if p.Item == "cat" && p.Condition == n400rows.Unrelated && waves["other"][p.Step-1] != p.Value {
			t.Errorf("got %v, want %+v", waves["other"][p.Step-1], p)
		}
	}
	for _, p := range stagetest.Rows(t, run, n400rows.Blank) {
		if waves["alone"][p.Step-1] != p.Value {
			t.Errorf("a blank prime gives %v, want %+v", waves["alone"][p.Step-1], p)
		}
	}
	if len(trials) != 6 || len(waves) != 4 || len(waves["new"]) != 16+3+16+17 {
		t.Errorf("%d trials in %d conditions, of %d steps", len(trials), len(waves), len(waves["new"]))
	}

	amplitudes := stagetest.Rows(t, run, experiment.Tables.Amplitudes)
	for _, got := range amplitudes[:4] {
		a, b := float64(want[[2]string{"cat", "cat"}].By(n400rows.Measure(got.Measure))), float64(want[[2]string{"dog", "dog"}].By(n400rows.Measure(got.Measure)))
		if off := math.Abs(float64(got.Mean)-(a+b)/2) + math.Abs(float64(got.SE)-math.Abs(a-b)/2); got.Condition != "same" || got.Pairs != 2 || !(off < 1e-7) {
			t.Errorf("got %+v for the amplitudes %v and %v", got, a, b)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	run := trained(t)
	want := run.Then(t, with(cleanPairs), experiment.Stage).Tables
	for _, file := range []string{
		"\ufeffExperiment 1\r\n\r\n" + strings.NewReplacer(",", ";", "\n", "\r\n").Replace(cleanPairs),
		"Condition\tTARGET\t prime\nsame\tdog\tdog\nother\tcat\tcot\nalone\tCat\nnew\tGAD\ttt\nother\tcat\tdog\nsame\tcat\tcat",
	} {
		if got := run.Then(t, with(file), experiment.Stage).Tables; !cmp.Equal(got, want, cmp.Comparer(bytes.Equal)) {
			t.Errorf("%q gives other tables than the clean file", file)
		}
	}
}

var badPairs = map[string]string{
	"prime,target,condition\n":                              "no pairs",
	"prime,filler,target,soa,condition\ncat,dog,cat,34,lag": `unknown columns "filler", "soa"`,
	cleanPairs + "cat,,x":                                   "line 8: the target is missing",
	cleanPairs + "cat,dog,":                                 "line 8: the condition is missing",
	cleanPairs + "cat,dog,Other":                            `line 8: the condition "Other" is nearly the same as "other"`,
	cleanPairs + "DOG,cat,other":                            "line 8: the same trial and condition are already on line 4",
	cleanPairs + "cat,fog,other":                            `line 8: "fog" has the letter 'f'`,
	cleanPairs + "goat,cat,other":                           `line 8: "goat" has 4 letters, but the network reads at most 3`,
	cleanPairs + "cat,dog,other,x,y":                        "line 8",
}

func TestBadFilesAreRefusedBeforeAnyWork(t *testing.T) {
	for file, want := range badPairs {
		stagetest.Refuses(t, with(file), experiment.Stage, "pairs.file: ", want)
	}
	remedied := with(cleanPairs + "goat,fog,x").With(set{"lexicon.length": "4", "lexicon.consonants": "f"})
	stagetest.Start(t, remedied, lexicon.Stage, pretrain.Stage, train.Stage, experiment.Stage)
}

func TestWantedOnlyWithAFile(t *testing.T) {
	p := param.Defaults[experiment.Params]("alpha")
	if p.Wanted() || p.Validate() != nil {
		t.Errorf("without a file: wanted %v, error %v", p.Wanted(), p.Validate())
	}
	if p.Source.File.Given = true; !p.Wanted() {
		t.Error("not wanted with a file")
	}
}

// Whatever passes validation must run.
func FuzzPairs(f *testing.F) {
	f.Add(cleanPairs)
	for file := range badPairs {
		f.Add(file)
	}
	run := trained(f)
	f.Fuzz(func(t *testing.T, file string) {
		if stagetest.Validate(with(file), experiment.Stage) != nil {
			return
		}
		for _, a := range stagetest.Rows(t, run.Then(t, with(file), experiment.Stage), experiment.Tables.Amplitudes) {
			if a.Condition == "" || a.Pairs < 1 || !(a.Mean > 0 && a.SE >= 0) {
				t.Errorf("got %+v", a)
			}
		}
	})
}
