package experiment_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.org/repro/pipeline/table"
	"example.org/repro/stages/internal/stagetest"
	"example.org/repro/stages/n400/experiment"
	"example.org/repro/stages/n400/lexicon"
	"example.org/repro/stages/n400/pretrain"
	"example.org/repro/stages/n400/train"
	"example.org/repro/stages/trials"
)

// columns spells some columns of experiment_trials, a row at a time.
func columns(t *testing.T, run stagetest.Run, s set, names string) []string {
	t.Helper()
	trials, err := table.Parse(run.Then(t, study.With(s), experiment.Stage).Tables["experiment_trials"])
	if err != nil {
		t.Fatal(err)
	}
	rows := make([]string, trials.Len())
	for row := range rows {
		for name := range strings.SplitSeq(names, ",") {
			rows[row] += trials.Column(name).Text(row) + ","
		}
	}
	return rows
}

const measures, three = "window,whole_item,peak,half_maximum", "prime,filler,target"

func TestDesignsThatShowTheSameGiveTheSame(t *testing.T) {
	run := trained(t)
	pair := func(gap int) string {
		return columns(t, run, set{"pairs.file": "prime,target\ndog,cat", "pairs.gap_steps": fmt.Sprint(gap)}, measures)[0]
	}
	if pair(1) == pair(18) || pair(1) == pair(0) {
		t.Fatal("the gap makes no difference")
	}
	for file, gaps := range map[string][]int{
		"prime,filler,target\ndog,,cat":                                          {3 + 16 + 3},
		"prime,filler,target,filler_steps\ndog,cot,cat,0\ndog,,cat,2":            {3 + 2 + 3, 3},
		"prime,filler,target,soa_steps\ndog,,cat,17\ndog,,cat,34\ndog,,cat,16":   {0, 1, 18},
		"prime,filler,target,prime_gap,filler_gap\ndog,dog,cat,0,\ndog,,cat,1,1": {18, -1},
	} {
		got := columns(t, run, set{"pairs.file": file, "pairs.sequence": three}, measures)
		for i, gap := range gaps {
			if gap >= 0 && got[i] != pair(gap) {
				t.Errorf("%q: trial %d gives %s, and a pair with a gap of %d gives %s", file, i+1, got[i], gap, pair(gap))
			}
		}
	}
	long := columns(t, run, set{"pairs.file": "prime,target,prime_steps\ndog,cat,32"}, measures)
	if twice := columns(t, run, set{"pairs.file": "prime,filler,target,prime_gap\ndog,dog,cat,0", "pairs.sequence": three}, measures); long[0] != twice[0] {
		t.Errorf("a prime of 32 steps gives %s, and two of 16 give %s", long, twice)
	}
}

func TestWavesAreAlignedAtTheTarget(t *testing.T) {
	s := study.With(set{"pairs.sequence": three, "pairs.columns": "soa_steps=soa", "pairs.gap_steps": "1",
		"pairs.file": "prime,filler,target,soa,condition\ncat,dog,cat,34,lag1\ncat,,cat,17,lag0\ncat,,cat,20,varied\ncat,,cat,30,varied"})
	run := trained(t).Then(t, s, experiment.Stage)
	var got []string
	var window float64
	for _, w := range stagetest.Rows(t, run, experiment.Tables.Waves) {
		if part := w.Condition + " " + w.Showing; len(got) == 0 || !strings.HasPrefix(got[len(got)-1], part) {
			got = append(got, fmt.Sprint(part, " ", w.Step))
		}
		if w.Condition == "lag0" && w.InWindow && w.Step > 34 {
			window += float64(w.Value) / 5
		}
	}
	want := strings.Split("lag1 prime 1,lag1 gap 17,lag1 filler 18,lag1 gap 34,lag1 target 35,lag1 rest 51,"+
		"lag0 prime 18,lag0 gap 34,lag0 target 35,lag0 rest 51,varied prime 15,varied mixed 21,varied gap 31,varied target 35,varied rest 51", ",")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if trial := stagetest.Rows(t, run, trialTable)[1]; math.Abs(window-float64(trial.Window)) > 1e-7 || trial.PeakStep < 37 {
		t.Errorf("the wave's window is %v in %+v", window, trial)
	}
}

func TestFactorsAndCovariatesOfTheWordList(t *testing.T) {
	words := set{"lexicon.file": "item,frequency,kind\ncat,1,pet\ndog,20,pet\ncot,3,bed\n", "lexicon.columns": "item"}
	run := stagetest.Start(t, study.With(words), lexicon.Stage, pretrain.Stage, train.Stage)
	s := words.With(set{"pairs.factors": "same.kind,Block", "pairs.file": "prime,target,block\ncot,dog,10\ncat,dog,10\ncat,cot,2\n,cat,2\n"})
	want := []string{"different kind/10,different kind,10,20,pet,", "same kind/10,same kind,10,20,pet,", "different kind/2,different kind,2,3,bed,", "blank/2,blank,2,1,pet,"}
	if diff := cmp.Diff(want, columns(t, run, s, "condition,same_kind,Block,target_frequency,target_kind")); diff != "" {
		t.Error(diff)
	}
	stagetest.Refuses(t, s.With(set{"pairs.file": "prime,target,block\ncat,tag,1"}), experiment.Stage, `line 2: same_kind is unknown for "cat", "tag"`)
	stagetest.Refuses(t, s.With(set{"pairs.factors": "target.sort"}), experiment.Stage, `no column "sort", but "frequency", "item", "kind"`)
}

func TestBadDesignsAreRefused(t *testing.T) {
	for want, s := range map[string]set{
		"belongs in pairs.sequence":                    with("prime,filler,target\ncat,dog,cat"),
		`line 2: prime_steps is "1.5"`:                 with("prime,target,prime_steps\ncat,dog,1.5"),
		"the SOA is 5 steps, but the items":            with("prime,target,soa_steps\ncat,dog,5"),
		"leaves a gap of 4, but the row's own is 1":    with("prime,target,soa_steps,prime_gap\ncat,dog,20,1"),
		"must be shown for at least one step":          with("prime,target,target_steps\ncat,dog,0"),
		"but the N400 window ends after 11":            with("prime,target,target_steps,target_gap\ncat,dog,5,0"),
		"more than the limit of 10000":                 with("prime,target,prime_gap\ncat,dog,9999"),
		`participant "Ann." is nearly the same`:        with("prime,target,participant\ncat,dog,ann\ncat,dog,Ann."),
		`line 3: the condition "1.0" is nearly`:        with("prime,target,condition\ncat,dog,1\ncat,cat,1.0"),
		"the column human has no human data":           with("prime,target,human\ncat,dog,"),
		`"fast" is not a number`:                       with("prime,target,human\ncat,dog,fast"),
		`the column "lag" is missing`:                  with(cleanPairs).With(set{"pairs.factors": "condition,lag"}),
		`pairs.sequence: the name "seed" is taken`:     with(cleanPairs).With(set{"pairs.sequence": "seed,target"}),
		"choose from hidden1, hidden2, semantics":      with(cleanPairs).With(set{"probe.lesion_in": "hidden"}),
		"probe.noise: a probe acts on the trials of p": {"probe.noise": "1"},
	} {
		stagetest.Refuses(t, s, experiment.Stage, want)
	}
}

func TestNoiseBelongsToTheTrial(t *testing.T) {
	run := trained(t)
	noisy := set{"probe.noise": "0.5", "probe.noise_in": "hidden1", "pairs.file": "prime,target,condition\ndog,cat,a"}
	alone := columns(t, run, noisy, measures)[0]
	among := columns(t, run, noisy.With(set{"pairs.file": cleanPairs}), measures)
	if quiet := columns(t, run, noisy.With(set{"probe.noise": "0"}), measures)[0]; !slices.Contains(among, alone) || quiet == alone {
		t.Errorf("alone %s, among others %s, without noise %s", alone, among, quiet)
	}
}

func TestLesionsAndRecordings(t *testing.T) {
	run := trained(t).Then(t, with(cleanPairs).With(set{"probe.record": "hidden1,semantics", "probe.lesion": "0.2"}), experiment.Stage)
	layers, waves := stagetest.Rows(t, run, experiment.Tables.Layers), stagetest.Rows(t, run, experiment.Tables.Waves)
	for i, l := range slices.DeleteFunc(layers, func(l trials.LayerSample) bool { return l.Layer != "semantics" }) {
		if l.Step != waves[i].Step || math.Abs(float64(l.Value-waves[i].Value)) > 1e-6 {
			t.Fatalf("the recording %+v is not the wave %+v", l, waves[i])
		}
	}
	first, mean, silent := stagetest.Rows(t, run, trialTable)[0], 0.0, 0
	for _, u := range stagetest.Rows(t, run, experiment.Tables.Units) {
		if u.Pair == first.Pair && u.Layer == "semantics" {
			if mean += float64(u.Value) / 50; u.Value == 0 {
				silent++
			}
		}
	}
	if silent != 10 || math.Abs(mean-float64(first.WholeItem)) > 1e-6 {
		t.Errorf("%d of 50 units are silent, with a mean of %v for %+v", silent, mean, first)
	}
}

// Ten times the trials should take ten times as long, and 200,000 under 10 s and 500 MB.
func BenchmarkTrials(b *testing.B) {
	s := set{"pretrain.epochs": "100", "train.epochs": "100", "pairs.sequence": three}
	run := stagetest.Start(b, s, lexicon.Stage, pretrain.Stage, train.Stage)
	word := func(i int) []byte { return []byte{"bdgkmst"[i%7], "aio"[i/7%3], "bdgkmst"[i/21%7]} }
	for _, n := range []int{20_000, 200_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			file := bytes.NewBufferString(three + ",condition\n")
			for i := range n {
				fmt.Fprintf(file, "%s,%s,%s,c%d\n", word(i), word(i/147), word(i/147/147+i), i%2)
			}
			b.ReportAllocs()
			for b.Loop() {
				file.WriteByte('\n') // so that it is read anew
				run.Then(b, s.With(set{"pairs.file": file.String()}), experiment.Stage)
			}
		})
	}
}
