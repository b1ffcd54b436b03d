// Command trivial runs repro's engine on the pipeline that peers/pipelines.py writes for the peers: the same graph,
// with bodies that only copy a few lines. Its cache and manifest go into the current folder.
//
//	trivial SEEDS
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"runtime"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/cache"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/stage"
	"example.org/repro/study/config"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: trivial SEEDS")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

// run prints how many tasks ran.
func run(seedList string) error {
	seeds, errSeeds := config.ParseSeeds(seedList)
	store, errCache := cache.Open("cache")
	if err := errors.Join(errSeeds, errCache); err != nil {
		return err
	}
	model := pipeline.Stages{
		node("lexicon", false), node("artphone", false),
		node("pretrain", true, "lexicon"), node("train", true, "pretrain"), node("pairs", true, "train"), node("bins", true, "pairs"),
		node("report", false, "artphone", "bins"),
	}
	graph, err := pipeline.Plan(model, manifest.Request{Seeds: seeds}, &pipeline.Snapshot{})
	if err != nil {
		return err
	}
	engine := pipeline.Engine{Cache: store, Jobs: runtime.GOMAXPROCS(0)}
	_, err = engine.Run(context.Background(), graph, graph.Tasks, func(result *pipeline.Result) error {
		m, err := result.Manifest()
		if err != nil {
			return err
		}
		encoded, err := m.Encode()
		if err != nil {
			return err
		}
		fmt.Println(result.Count(pipeline.Ran))
		return store.PutRun(m.ID, encoded)
	})
	return err
}

// node writes a line of its own, and then its inputs.
func node(name string, perSeed bool, reads ...string) *pipeline.Stage {
	body := func(env *stage.Env, seed int32) error {
		text := fmt.Appendf(nil, "%s p=%d\n", name, seed)
		for _, input := range reads {
			for _, part := range env.Inputs[input] {
				data, err := part.Load()
				if err != nil {
					return err
				}
				text = append(text, data...)
			}
		}
		env.Tables[name] = text
		return nil
	}
	return &pipeline.Stage{Name: name, Reads: reads, Writes: []string{name}, PerSeed: perSeed,
		Prepare: func(pipeline.Binding) (*pipeline.Job, error) { return &pipeline.Job{Run: body}, nil }}
}
