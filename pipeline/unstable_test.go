package pipeline_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/cache"
	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/stage"
)

// newDice is a toy whose stage sum gives another table each time.
func newDice(t *testing.T) *toy {
	y, calls := newToy(t), 0
	y.hook = func(name string, _ pipeline.Binding, _ *stage.Env) (string, error) {
		if name != "sum" {
			return "", nil
		}
		calls++
		return fmt.Sprint(calls), nil
	}
	return y
}

func expectUnstable(t *testing.T, r *pipeline.Result, want ...string) {
	t.Helper()
	var got []string
	for _, o := range r.Outcomes {
		for _, table := range o.Unstable {
			got = append(got, o.ID+":"+table)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("unstable: %q, want %q", got, want)
	}
}

func TestNonDeterminismIsKnownUntilTheActionChanges(t *testing.T) {
	y := newDice(t)
	expectUnstable(t, y.run(manifest.Request{}))
	y.engine.Rerun = true
	expectUnstable(t, y.run(manifest.Request{}), "sum:sum")

	y.engine.Rerun = false
	hit := y.run(manifest.Request{})
	expectStatus(t, hit, pipeline.Ran)
	expectUnstable(t, hit, "sum:sum")
	expectUnstable(t, y.engine.Status(t.Context(), hit.Graph, hit.Graph.Tasks), "sum:sum")

	if _, _, err := y.engine.Cache.Audit(true); err != nil {
		t.Fatal(err)
	}
	if _, kept, err := y.engine.Cache.Collect(cache.Policy{}); err != nil || kept.Records.Files > 0 {
		t.Fatalf("gc kept %v: %v", kept, err)
	}
	expectUnstable(t, y.run(manifest.Request{}), "sum:sum")

	expectUnstable(t, y.run(manifest.Request{Params: param.Values{"fit.rate": "2"}}))
}

func TestRebuildingALostTableFindsNonDeterminism(t *testing.T) {
	y := newDice(t)
	sum := y.run(manifest.Request{}).Outcomes[3]
	if err := os.Remove(filepath.Join(y.engine.Cache.Dir(), cache.ObjectPath(sum.Tables[0].Hash))); err != nil {
		t.Fatal(err)
	}
	expectUnstable(t, y.run(manifest.Request{}), "sum:sum")
}

// A Cache has no state but its folder, so two goroutines race as two processes would.
func TestWritersThatRaceFindNonDeterminism(t *testing.T) {
	store := newToy(t).engine.Cache
	for round := range 200 {
		action := manifest.Action{Stage: fmt.Sprint("dice", round)}
		var writers sync.WaitGroup
		for face := range byte(2) {
			writers.Go(func() {
				outputs := manifest.Outputs{Tables: []manifest.Object{{Name: "throw", Hash: digest.Of([]byte{face})}}}
				if err := store.PutRecord(&cache.Record{Action: action, Outputs: outputs}); err != nil {
					t.Error(err)
				}
			})
		}
		writers.Wait()
		if got := store.Unstable(action.Key()); !slices.Equal(got, []string{"throw"}) {
			t.Fatalf("round %d: the mark is %q", round, got)
		}
	}
}
