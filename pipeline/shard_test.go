package pipeline_test

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"example.org/repro/pipeline"
	"example.org/repro/stages/toytest"
	"example.org/repro/study"
)

func planSweep(t *testing.T, seeds int, varies ...string) *pipeline.Graph {
	s, err := study.Open(study.Program{Sources: os.DirFS(".."), Models: toytest.Models()}, study.Options{Cache: t.TempDir(), NoRemote: true})
	if err != nil {
		t.Fatal(err)
	}
	status, err := s.Status(t.Context(), study.Order{Seeds: fmt.Sprint("1-", seeds), Varies: varies})
	if err != nil {
		t.Fatal(err)
	}
	return status.Graph
}

func tasksOf(stage string, tasks []*pipeline.Task) int {
	return len(slices.DeleteFunc(slices.Clone(tasks), func(t *pipeline.Task) bool { return t.Stage.Name != stage }))
}

func TestShardsCoverARunEvenly(t *testing.T) {
	for _, test := range []struct {
		seeds  int
		varies []string
		// The shards differ by at most spread tasks of this stage.
		stage           string
		spread, natural int
	}{
		{1, nil, "fit", 2, 1},
		{7, nil, "fit", 2, 7},
		{1, []string{"fit.rate=0.001:0.002:9"}, "fit", 2, 9},
		{3, []string{"fit.rate=0.001:0.002:4"}, "fit", 8, 12},
		{5, []string{"score.cuts=[2],[3]"}, "score", 4, 5},
		{2, []string{"items.count=10,20,30"}, "fit", 2, 6},
		{2, []string{"solo.tie=0:0.5:8"}, "solo", 1, 8},
		{2, []string{"solo.tie=0:0.5:3", "fit.rate=0.001,0.002"}, "fit", 4, 4},
	} {
		g := planSweep(t, test.seeds, test.varies...)
		split := pipeline.NewSplit(g)
		if got := split.Natural(); got != test.natural {
			t.Errorf("%+v: %d shards by nature", test, got)
		}
		for n := 1; n <= 14; n++ {
			shards, counts := split.Shards(n), []int{}
			for _, tasks := range shards {
				for i, task := range tasks {
					if slices.ContainsFunc(task.Upstream(), func(needed *pipeline.Task) bool { return !slices.Contains(tasks[:i], needed) }) {
						t.Fatalf("%+v, %d shards: %s comes without, or before, what it needs", test, n, task.ID)
					}
				}
				counts = append(counts, tasksOf(test.stage, tasks))
			}
			if slices.Max(counts)-slices.Min(counts) > test.spread {
				t.Errorf("%+v: uneven shards %v", test, counts)
			}
			all := slices.Concat(shards...)
			for _, task := range g.Tasks {
				if gathers := task.Stage.Name == "claims" || task.Stage.Name == "report"; slices.Contains(all, task) == gathers {
					t.Errorf("%+v, %d shards: %s is misplaced", test, n, task.ID)
				}
			}
			if shared := split.Shared(shards); n <= test.seeds && len(shared) > 0 {
				t.Errorf("%+v, %d shards: %s is computed twice", test, n, shared[0].ID)
			}
		}
	}
}

// Machines that run different shards plan on their own, so the split is pinned.
func TestShardsAreStable(t *testing.T) {
	split := pipeline.NewSplit(planSweep(t, 2, "fit.rate=0.001,0.002,0.003"))
	name := func(stage string, tasks []*pipeline.Task) (ids []string) {
		for _, task := range tasks {
			if task.Stage.Name == stage && task.Variant == "boosted" {
				ids = append(ids, task.ID)
			}
		}
		return ids
	}
	shards := split.Shards(4)
	if got, want := name("fit", shards[1]), []string{"fit[seed=1,network=boosted,fit.rate=0.003]"}; !slices.Equal(got, want) {
		t.Errorf("shard 2/4 has %q, want %q", got, want)
	}
	shared := split.Shared(shards)
	if len(name("warm", shared)) != 2 || len(name("fit", shared)) != 0 {
		t.Errorf("shared: %q and %q, want only warm", name("warm", shared), name("fit", shared))
	}
}
