package pairs_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.org/repro/stages/internal/stagetest"
	"example.org/repro/stages/n400/bins"
	"example.org/repro/stages/n400/lexicon"
	"example.org/repro/stages/n400/n400rows"
	"example.org/repro/stages/n400/pairs"
	"example.org/repro/stages/n400/pretrain"
	"example.org/repro/stages/n400/train"
)

type set = stagetest.Set

// small has 9 words, a lone acronym, and 3 nonwords of each type.
var small = set{
	"lexicon.words": "9", "lexicon.acronyms": "1", "lexicon.nonwords": "3", "lexicon.semantic_units": "13",
	"pretrain.epochs": "300", "train.epochs": "300", "pretrain.rate": "0.005", "train.rate": "0.005", "pairs.primes": "4",
}

func trained(t testing.TB, s set) stagetest.Run {
	return stagetest.Start(t, s, lexicon.Stage, pretrain.Stage, train.Stage)
}

// raw is the activity of one trial, by step from 1 and by unit.
type raw struct {
	prime, target string
	typ           n400rows.Type
	condition     n400rows.Condition
	activity      map[int][]float64
}

func (r raw) serp(from, to int) (values []float64) {
	for step := from; step <= to; step++ {
		values = append(values, stat.Mean(r.activity[step], nil))
	}
	return values
}

// measure is at the default timing, for an item that comes after so many steps.
func (r raw) measure(m n400rows.Measure, after int) float64 {
	peak := after + 3 + floats.MaxIdx(r.serp(after+3, after+16))
	item, at := r.serp(after+1, after+16), peak-after-1
	isLow := func(x float64) bool { return x < item[at]/2 }
	untilLow := func(side []float64) []float64 { return side[:slices.IndexFunc(append(slices.Clone(side), -1), isLow)] }
	rise := slices.Clone(item[:at])
	slices.Reverse(rise)
	return stat.Mean(map[n400rows.Measure][]float64{
		n400rows.HalfMaximum: slices.Concat(untilLow(rise), untilLow(item[at:])),
		n400rows.Window:      r.serp(after+7, after+11), n400rows.WholeItem: r.serp(after+1, after+16), n400rows.Peak: r.serp(peak-1, peak+1),
	}[m], nil)
}

type raws []raw

func readRaw(t *testing.T, run stagetest.Run) (all raws) {
	types := map[string]n400rows.Type{}
	for _, item := range stagetest.Rows(t, run, n400rows.Items) {
		types[item.Item] = item.Type
	}
	for _, a := range stagetest.Rows(t, run, n400rows.Activity) {
		if a.Step == 1 && a.Unit == 1 {
			condition := map[bool]n400rows.Condition{true: n400rows.Repeated, false: n400rows.Unrelated}[a.Prime == a.Item]
			all = append(all, raw{a.Prime, a.Item, types[a.Item], condition, map[int][]float64{}})
		}
		activity := all[len(all)-1].activity
		activity[int(a.Step)] = append(activity[int(a.Step)], float64(a.Value))
	}
	return all
}

func (all raws) mean(keep func(raw) bool, value func(raw) float64) float64 {
	var values []float64
	for _, r := range all {
		if keep(r) {
			values = append(values, value(r))
		}
	}
	return stat.Mean(values, nil)
}

func ofTarget(item string, c n400rows.Condition) func(raw) bool {
	return func(r raw) bool { return r.target == item && r.condition == c }
}

func ofType(typ n400rows.Type, c n400rows.Condition) func(raw) bool {
	return func(r raw) bool { return r.typ == typ && r.condition == c }
}

func atStep(step int16) func(raw) float64 {
	return func(r raw) float64 { return r.serp(int(step), int(step))[0] }
}

func TestEveryTableFollowsFromTheRawActivity(t *testing.T) {
	run := trained(t, small).Then(t, small.With(set{"pairs.record": "*"}), pairs.Stage, bins.Stage)
	all := readRaw(t, run)
	checked := map[string]int{}
	near := func(row any, got float32, want float64) {
		t.Helper()
		if checked[fmt.Sprintf("%T", row)]++; !(math.Abs(float64(got)-want) <= 1e-4*math.Abs(want)) {
			t.Fatalf("%+v: got %v, want %v", row, got, want)
		}
	}
	for _, p := range stagetest.Rows(t, run, n400rows.SERP) {
		near(p, p.Value, all.mean(ofTarget(p.Item, p.Condition), atStep(p.Step)))
	}
	for _, p := range stagetest.Rows(t, run, n400rows.Waves) {
		near(p, p.Value, all.mean(ofType(p.Type, p.Condition), atStep(p.Step)))
	}
	for i, trial := range stagetest.Rows(t, run, n400rows.Trials) {
		for _, m := range n400rows.Measures {
			near(trial, trial.By(m), all[i].measure(m, 17))
		}
	}
	for _, row := range stagetest.Rows(t, run, n400rows.Reductions) {
		second := func(r raw) float64 { return r.measure(row.Measure, 17) }
		repeated, unrelated := all.mean(ofType(row.Type, n400rows.Repeated), second), all.mean(ofType(row.Type, n400rows.Unrelated), second)
		var differences []float64
		for _, r := range all {
			if ofType(row.Type, n400rows.Repeated)(r) {
				differences = append(differences, all.mean(ofTarget(r.target, n400rows.Unrelated), second)-second(r))
			}
		}
		mean, sd := stat.MeanStdDev(differences, nil)
		near(row, row.First, all.mean(ofType(row.Type, n400rows.Repeated), func(r raw) float64 { return r.measure(row.Measure, 0) }))
		near(row, row.Percent, 100*(1-repeated/unrelated))
		near(row, row.T, mean/sd*math.Sqrt(float64(len(differences))))
	}
	for _, first := range stagetest.Rows(t, run, n400rows.FirstItems) {
		for _, m := range n400rows.Measures {
			near(first, first.By(m), all.mean(ofTarget(first.Item, n400rows.Repeated), func(r raw) float64 { return r.measure(m, 0) }))
		}
	}
	for _, b := range stagetest.Rows(t, run, n400rows.Bins) {
		steps := map[n400rows.Measure][2]int{n400rows.Window: {24, 28}, n400rows.WholeItem: {18, 33}}[b.Span]
		near(b, b.Share, all.mean(ofType(b.Type, b.Condition), func(r raw) float64 {
			inside := 0
			for step := steps[0]; step <= steps[1]; step++ {
				inside += floats.Count(func(a float64) bool { return min(int16(a*float64(b.Bins))+1, b.Bins) == b.Bin }, r.activity[step])
			}
			return float64(inside) / float64(13*(steps[1]-steps[0]+1))
		}))
	}
	// The lone acronym has no unrelated condition, and so no reduction.
	want := map[string]int{
		"n400rows.SERPSample": (2*15 + 1) * 50, "n400rows.WaveSample": 7 * 50, "n400rows.Trial": (9*5 + 1 + 6*3) * 4,
		"n400rows.Reduction": 3 * 4 * 3, "n400rows.FirstItem": 16 * 4, "n400rows.Bin": 7 * 2 * (2 + 3 + 4 + 5 + 10 + 20),
	}
	if fmt.Sprint(checked) != fmt.Sprint(want) {
		t.Errorf("checked %v, want %v", checked, want)
	}
}

func TestAFirstItemIsRightIfItsOwnTargetIsNearest(t *testing.T) {
	run := trained(t, small.With(set{"train.epochs": "1000"})).Then(t, small.With(set{"pairs.record": "*"}), pairs.Stage)
	all, items, verdicts := readRaw(t, run), stagetest.Rows(t, run, n400rows.Items), map[bool]int{}
	for i, first := range stagetest.Rows(t, run, n400rows.FirstItems) {
		output := all[slices.IndexFunc(all, ofTarget(first.Item, n400rows.Repeated))].activity[16]
		distances := make([]float64, len(items))
		for k, item := range items {
			target := make([]float64, len(output))
			for unit, bit := range item.Meaning {
				target[unit] = float64(bit - '0')
			}
			distances[k] = floats.Distance(output, target, 2)
		}
		if want := distances[i] == slices.Min(distances); first.Right != want || first.Item != items[i].Item || first.Neighbours != items[i].Neighbours {
			t.Errorf("got %+v for %+v, want right to be %v", first, items[i], want)
		}
		verdicts[first.Right]++
	}
	if len(verdicts) != 2 {
		t.Errorf("the verdicts are all alike: %v", verdicts)
	}
}

func TestTheRestedTestIsTheSamePairsAfterALongerGap(t *testing.T) {
	run := trained(t, small)
	usual, long := run.Then(t, nil, pairs.Stage), run.Then(t, set{"pairs.gap_steps": "40"}, pairs.Stage)
	if rested := usual.Tables["rested_reductions"]; !bytes.Equal(rested, long.Tables["reductions"]) || bytes.Equal(rested, usual.Tables["reductions"]) {
		t.Error("rested_reductions are not the reductions at a gap of 40")
	}
}

func TestEachItemPrimesElevenOthersOfItsTypeInBothNetworks(t *testing.T) {
	untrained := set{"pretrain.epochs": "0", "train.epochs": "0"}
	var designs [2][]string
	for i, network := range n400rows.Networks {
		run := stagetest.Run{Seed: 3, Network: string(network)}.Then(t, untrained, lexicon.Stage, pretrain.Stage, train.Stage, pairs.Stage)
		types, asPrime, asTarget := map[string]n400rows.Type{}, map[string]int{}, map[string]int{}
		items := stagetest.Rows(t, run, n400rows.Items)
		for _, item := range items {
			types[item.Item] = item.Type
		}
		for _, trial := range stagetest.Rows(t, run, n400rows.Trials) {
			if types[trial.Prime] != trial.Type || types[trial.Item] != trial.Type {
				t.Fatalf("%+v mixes types", trial)
			}
			asPrime[trial.Prime]++
			asTarget[trial.Item]++
			designs[i] = append(designs[i], trial.Prime+trial.Item)
		}
		for _, item := range items {
			if asPrime[item.Item] != 12 || asTarget[item.Item] != 12 {
				t.Fatalf("%s is a prime %d times and a target %d times", item.Item, asPrime[item.Item], asTarget[item.Item])
			}
		}
		if _, recorded := run.Tables["activity"]; recorded {
			t.Error("raw activity was kept unasked")
		}
	}
	if !slices.Equal(designs[0], designs[1]) {
		t.Error("the networks get different primes")
	}
}

func TestDurations(t *testing.T) {
	s := small.With(set{"pairs.item_steps": "4", "pairs.gap_steps": "2", "pairs.rest_steps": "1", "pairs.window_from": "4", "pairs.window_to": "5"})
	run := trained(t, s).Then(t, s, pairs.Stage)
	var layout string
	for _, p := range stagetest.Rows(t, run, n400rows.Waves) {
		if letter := string(p.Showing[:1]); p.Type == n400rows.Acronym {
			layout += map[bool]string{true: strings.ToUpper(letter), false: letter}[p.InWindow]
		}
	}
	if blank := stagetest.Rows(t, run, n400rows.Blank); layout != "pppPGgtttTR" || len(blank) != 4 {
		t.Errorf("the trial is laid out as %s, and the blank has %d steps", layout, len(blank))
	}
	stagetest.Refuses(t, s.With(set{"pairs.window_to": "6"}), pairs.Stage, "pairs.window_to: 6 is past the end")
	stagetest.Refuses(t, s.With(set{"pairs.window_to": "3"}), pairs.Stage, "pairs.window_from: 4 is after")
	stagetest.Refuses(t, s.With(set{"pairs.peak_from": "5"}), pairs.Stage, "pairs.peak_from")
}

func TestAlphaParametersActOnTheAlphaNetworkOnly(t *testing.T) {
	run := trained(t, small)
	for _, network := range n400rows.Networks {
		run.Network = string(network)
		serp := func(s set) []byte { return run.Then(t, s, pairs.Stage).Tables["serp"] }
		if same := bytes.Equal(serp(nil), serp(set{"alpha.late_peak": "5", "alpha.envelope": "floored"})); same != (network == n400rows.Control) {
			t.Errorf("is the wave of %s the same? %v", network, same)
		}
	}
}

func TestRecordingNamedTargets(t *testing.T) {
	run := trained(t, small)
	word := stagetest.Rows(t, run, n400rows.Items)[2].Item
	all := readRaw(t, run.Then(t, small.With(set{"pairs.record": strings.ToUpper(word)}), pairs.Stage))
	if len(all) != 5 || slices.ContainsFunc(all, func(r raw) bool { return r.target != word }) {
		t.Errorf("%d trials were recorded for %s", len(all), word)
	}
	if _, err := run.Try(t, set{"pairs.record": "zzz"}, pairs.Stage); err == nil || !strings.Contains(err.Error(), `"zzz" is not in the lexicon`) {
		t.Errorf("got the error %v", err)
	}
}

func BenchmarkPairsAndBins(b *testing.B) {
	run := trained(b, set{"pretrain.epochs": "2000", "train.epochs": "1000"})
	for b.Loop() {
		run.Then(b, nil, pairs.Stage, bins.Stage)
	}
}
