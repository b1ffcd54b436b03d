package pairs_test

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"example.org/repro/pipeline/stage"
	"example.org/repro/stages/internal/stagetest"
	"example.org/repro/stages/n400/bins"
	"example.org/repro/stages/n400/experiment"
	"example.org/repro/stages/n400/lexicon"
	"example.org/repro/stages/n400/pairs"
	"example.org/repro/stages/n400/pretrain"
	"example.org/repro/stages/n400/train"
)

// What a stage allocates, garbage included, bounds what it holds at any time.
func TestStagesReserveAboutWhatTheyAllocate(t *testing.T) {
	const slack = 3 << 20
	var file strings.Builder
	file.WriteString("prime,target,condition\n")
	for i := range 20_000 {
		fmt.Fprintf(&file, "b%c%c,%cat,c%d\n", "aio"[i%3], "bdgkmst"[i%7], "bdgkm"[i%5], i/100)
	}
	base := stagetest.Set{"pretrain.epochs": "1", "train.epochs": "1", "pairs.primes": "1", "pairs.file": "prime,target,condition\nbat,bat,c"}
	for name, set := range map[string]stagetest.Set{
		"wide layers": {"layers.hidden1": "600", "layers.hidden2": "400", "lexicon.nonwords": "5"},
		"many items":  {"lexicon.length": "5", "lexicon.words": "2000", "layers.hidden2": "20", "lexicon.semantic_units": "40", "learning.steps": "40"},
		"many rows": {
			"pairs.record": "*", "lexicon.nonwords": "10", "pairs.file": file.String(), "pairs.levels": "12000", "bins.counts": "6000,12000",
		},
	} {
		run := stagetest.Run{Seed: 1, Network: "alpha"}
		for _, s := range []stage.Stage{lexicon.Stage, pretrain.Stage, train.Stage, pairs.Stage, bins.Stage, experiment.Stage} {
			var before, after runtime.MemStats
			measured, body := s, s.Run
			var reserved int64
			measured.Run = func(env *stage.Env, params reflect.Value) error {
				env.Reserve = func(bytes int64) error { reserved = bytes; return nil }
				runtime.ReadMemStats(&before)
				defer runtime.ReadMemStats(&after)
				return body(env, params)
			}
			run = run.Then(t, base.With(set), measured)
			allocated := int64(after.TotalAlloc - before.TotalAlloc)
			if reserved == 0 || reserved < allocated*3/4-slack || reserved > allocated*5/2+slack {
				t.Errorf("%s: %s reserves %d bytes and allocates %d", name, s.Name, reserved, allocated)
			}
		}
	}
}
