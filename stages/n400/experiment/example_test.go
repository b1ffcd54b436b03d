package experiment_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.org/repro/stages/internal/stagetest"
	"example.org/repro/stages/n400/experiment"
	"example.org/repro/stages/n400/lexicon"
	"example.org/repro/stages/n400/n400rows"
	"example.org/repro/stages/n400/pretrain"
	"example.org/repro/stages/n400/train"
)

// Each contrast of the example must vary its own factor and no other.
func TestTheExampleIsBalanced(t *testing.T) {
	s := set{"pretrain.epochs": "0", "train.epochs": "0"}
	for key, name := range map[string]string{"lexicon.file": "words.csv", "pairs.file": "pairs.csv"} {
		data, err := os.ReadFile("../../../examples/effects/" + name)
		if err != nil {
			t.Fatal(err)
		}
		s[key] = string(data)
	}
	run := stagetest.Start(t, s, lexicon.Stage, pretrain.Stage, train.Stage, experiment.Stage)
	items := map[string]n400rows.Item{}
	for _, item := range stagetest.Rows(t, run, n400rows.Items) {
		items[item.Item] = item
	}
	const categoryUnits = 30 // their names sort first
	counts := map[string]map[string]int{}
	for _, trial := range stagetest.Rows(t, run, trialTable) {
		if counts[trial.Condition] == nil {
			counts[trial.Condition] = map[string]int{}
		}
		count, prime, target := counts[trial.Condition], items[trial.Prime], items[trial.Target]
		count["inputs on"] += strings.Count(target.Input, "1")
		for name, has := range map[string]bool{
			"pairs": true, "frequent": target.LossWeight > 1, "rich": strings.Count(target.Meaning, "1") == 9, "dense": target.Neighbours >= 4,
			"related": strings.HasPrefix(prime.Meaning, target.Meaning[:categoryUnits]),
			"alike":   trial.Prime != "" && (trial.Prime[0] == trial.Target[0] || trial.Prime[1] == trial.Target[1] || trial.Prime[2] == trial.Target[2]),
		} {
			if has {
				count[name]++
			}
		}
	}
	got := map[string]string{}
	for condition, c := range counts {
		got[condition] = fmt.Sprint(c["pairs"], c["inputs on"], c["frequent"], c["rich"], c["dense"], c["related"], c["alike"])
	}
	want := map[string]string{
		"frequency high":       "40 224 40 20 20 0 0",
		"frequency low":        "40 224 0 20 20 0 0",
		"meaning rich":         "40 224 20 40 20 0 0",
		"meaning poor":         "40 224 20 0 20 0 0",
		"neighbourhood dense":  "40 224 20 20 40 0 0",
		"neighbourhood sparse": "40 224 20 20 0 0 0",
		"prime related":        "80 448 40 40 40 80 0",
		"prime unrelated":      "80 448 40 40 40 0 0",
		"prime repeated":       "80 448 40 40 40 80 80",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
