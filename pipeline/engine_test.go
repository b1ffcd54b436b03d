package pipeline_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/stage"
)

func TestEachTaskGetsItsOwnParts(t *testing.T) {
	y := newToy(t)
	r := y.run(manifest.Request{Seeds: []int32{3, 8}})
	const want = "sum(fit(seed3a11 draw(seed3)) fit(seed3b1 draw(seed3)) fit(seed8a11 draw(seed8)) fit(seed8b1 draw(seed8)))"
	if got := y.output(r.Outcomes[len(r.Outcomes)-2]); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestEqualBytesRerunNothingAfterThem(t *testing.T) {
	y := newToy(t)
	y.run(manifest.Request{})
	r := y.run(manifest.Request{Params: param.Values{"draw.size": "2"}}) // which draw does not use
	expectStatus(t, r, pipeline.Ran, "draw[seed=1]")
	if got := r.Outcomes[0].Reasons; !slices.Equal(got, []string{"draw.size: 1 → 2"}) {
		t.Errorf("reasons %q", got)
	}
}

func TestSweepSharesWhatAKeyDoesNotReach(t *testing.T) {
	y := newToy(t)
	r := y.run(manifest.Request{Points: vary("only.a", "5", "6")})
	expectStatus(t, r, pipeline.Ran, "draw[seed=1]", "fit[seed=1,network=a,only.a=5]", "fit[seed=1,network=b]",
		"fit[seed=1,network=a,only.a=6]", "sum[only.a=5]", "sum[only.a=6]", "page")
	got := map[string]string{}
	for _, table := range y.earlier.Tables {
		for _, part := range table.Parts {
			got[table.Name] += fmt.Sprint(part.At)
		}
	}
	if got["draw"] != "[]" || got["fit"] != "[5][5][6][6]" || got["sum"] != "[5][6]" {
		t.Errorf("the parts lie at %v", got)
	}
}

func TestAFailedPointLeavesTheOthers(t *testing.T) {
	y := newToy(t)
	var seen []stage.Point
	y.hook = func(name string, b pipeline.Binding, env *stage.Env) (string, error) {
		if name == "page" {
			seen = env.Points
		}
		if b.Values["fit.rate"] == "9" && b.Variant == "a" {
			return "", errors.New("diverged")
		}
		return "", nil
	}
	request := manifest.Request{Points: vary("fit.rate", "9", "2")}
	r := y.run(request)
	expectStatus(t, r, pipeline.Failed, "fit[seed=1,network=a,fit.rate=9]")
	expectStatus(t, r, pipeline.Skipped, "sum[fit.rate=9]")
	if len(seen) != 2 || !strings.HasSuffix(seen[0].Failure, "diverged") || seen[1].Failure != "" || len(r.Failures()) != 1 {
		t.Errorf("the page saw %+v", seen)
	}
	y.hook = nil // a failure is not cached
	expectStatus(t, y.run(request), pipeline.Ran, "fit[seed=1,network=a,fit.rate=9]", "sum[fit.rate=9]", "page")
}

func TestFinishedStagesSurviveAnyEnd(t *testing.T) {
	for _, message := range []string{"an error", "a fault in repro", "context canceled", "it does not declare", "under figures/"} {
		y := newToy(t)
		ctx, cancel := context.WithCancel(t.Context())
		y.hook = func(name string, _ pipeline.Binding, env *stage.Env) (string, error) {
			if name != "sum" {
				return "", nil
			}
			switch message {
			case "an error":
				return "", errors.New(message)
			case "a fault in repro":
				panic("oops")
			case "context canceled":
				cancel()
			case "it does not declare":
				env.Tables["other"] = nil
			case "under figures/":
				env.Files["figures/../../x"] = nil
			}
			return "half done", nil
		}
		if _, err := y.try(ctx, y.plan(manifest.Request{})); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want %q", err, message)
		}
		cancel()
		y.hook = nil
		expectStatus(t, y.run(manifest.Request{}), pipeline.Ran, "sum", "page")
	}
}

func TestObjectsThatVanishMidRunAreRebuilt(t *testing.T) {
	y := newToy(t)
	want := y.output(y.run(manifest.Request{Seeds: seeds(20)}).Outcomes[60])

	y = newToy(t)
	wipes := 1
	y.hook = func(name string, _ pipeline.Binding, _ *stage.Env) (string, error) {
		if name != "sum" || wipes == 0 {
			return "", nil
		}
		wipes--
		return "", os.RemoveAll(filepath.Join(y.engine.Cache.Dir(), "objects"))
	}
	if got := y.output(y.run(manifest.Request{Seeds: seeds(20)}).Outcomes[60]); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	wipes = 1000
	if _, err := y.try(t.Context(), y.plan(manifest.Request{})); err == nil || !strings.Contains(err.Error(), "keeps losing") {
		t.Errorf("with a cache that keeps nothing: %v", err)
	}
}

func TestAFileSavedDuringTheRunIsNotMistakenForTheOld(t *testing.T) {
	y := newToy(t)
	path := filepath.ToSlash(filepath.Join(t.TempDir(), "words"))
	save := func(path, text string) {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	request := manifest.Request{Params: param.Values{"draw.file": param.Text(path)}}
	save(path, "old")
	g := y.plan(request)
	save(path, "new")
	r, err := y.try(t.Context(), g)
	if err != nil || y.output(r.Outcomes[0]) != "draw(old seed1)" {
		t.Fatalf("the run did not use its snapshot: %v", err)
	}
	r = y.run(request)
	if o := r.Outcomes[0]; y.output(o) != "draw(new seed1)" || !slices.Equal(o.Reasons, []string{"file draw.file changed"}) {
		t.Errorf("the next run gave %s for the reasons %q", y.output(o), o.Reasons)
	}
	save(path+"2", "new") // its name does not matter
	expectStatus(t, y.run(manifest.Request{Params: param.Values{"draw.file": param.Text(path + "2")}}), pipeline.Ran)
}

func TestStatusForeseesTheRun(t *testing.T) {
	y := newToy(t)
	y.run(manifest.Request{})
	request := manifest.Request{Seeds: seeds(2), Params: param.Values{"only.a": "7"}}
	g := y.plan(request)
	want := []string{"draw[seed=2]", "fit[seed=1,network=a]", "fit[seed=2,network=a]", "fit[seed=2,network=b]", "sum", "page"}
	expectStatus(t, y.engine.Status(t.Context(), g, g.Tasks), pipeline.WouldRun, want...)
	expectStatus(t, y.run(request), pipeline.Ran, want...)
}

// BenchmarkNoOp should report the same time per task at every size.
func BenchmarkNoOp(b *testing.B) {
	for _, n := range []int{33, 333, 3333} {
		b.Run(fmt.Sprint(3*n+2, " tasks"), func(b *testing.B) {
			y, request := newToy(b), manifest.Request{Seeds: seeds(n)}
			y.run(request)
			for b.Loop() {
				y.run(request)
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*(3*n+2)), "µs/task")
		})
	}
}

func TestAnEngineNeedsOnlyACache(t *testing.T) {
	y := newToy(t)
	y.engine = &pipeline.Engine{Cache: y.engine.Cache}
	y.hook = func(_ string, _ pipeline.Binding, env *stage.Env) (string, error) {
		env.Progress(1, 1)
		return "", env.Reserve(1)
	}
	g := y.plan(manifest.Request{})
	if got := y.engine.Pull(t.Context(), g, g.Tasks).Count(pipeline.WouldRun); got != len(g.Tasks) {
		t.Errorf("%d of %d tasks would run", got, len(g.Tasks))
	}
	if got := y.run(manifest.Request{}).Count(pipeline.Ran); got != len(g.Tasks) {
		t.Errorf("%d of %d tasks ran", got, len(g.Tasks))
	}
	expectStatus(t, y.engine.Status(t.Context(), g, g.Tasks), pipeline.WouldRun)
}
