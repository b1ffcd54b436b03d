package pipeline_test

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/stage"
)

// mostAtOnce runs four tasks that each reserve some of 1000 bytes, and says how many held theirs at the same time.
func mostAtOnce(t *testing.T, bytes int64) (most int32, err error) {
	var holding atomic.Int32
	seen := make([]int32, 5)
	hungry := &pipeline.Stage{Name: "hungry", PerSeed: true, Prepare: func(pipeline.Binding) (*pipeline.Job, error) {
		return &pipeline.Job{Run: func(env *stage.Env, seed int32) error {
			if err := env.Reserve(bytes); err != nil {
				return err
			}
			seen[seed] = holding.Add(1)
			time.Sleep(time.Second) // the test's clock moves only once every other task waits
			holding.Add(-1)
			return nil
		}}, nil
	}}
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t)
		y.model, y.engine.Jobs, y.engine.Memory = pipeline.Stages{hungry}, 4, 1000
		_, err = y.try(t.Context(), y.plan(manifest.Request{Seeds: seeds(4)}))
	})
	return slices.Max(seen), err
}

func TestTasksRunTogetherOnlyIfTheyFit(t *testing.T) {
	for bytes, want := range map[int64]int32{250: 4, 500: 2, 501: 1, 1000: 1} {
		if got, err := mostAtOnce(t, bytes); err != nil || got != want {
			t.Errorf("%d bytes each: %d at once, want %d; %v", bytes, got, want, err)
		}
	}
}

func TestATaskThatCannotFitIsRefused(t *testing.T) {
	for _, bytes := range []int64{1001, -1} {
		if got, err := mostAtOnce(t, bytes); got != 0 || err == nil || !strings.Contains(err.Error(), "repro can use 1.0 kB") {
			t.Errorf("%d bytes: %d ran; %v", bytes, got, err)
		}
	}
}
