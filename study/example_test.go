package study_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"example.org/repro/pipeline"
	"example.org/repro/stages"
	"example.org/repro/stages/artphone"
	"example.org/repro/stages/n400"
	"example.org/repro/study"
)

func Example() {
	dir, err := os.MkdirTemp("", "study")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(dir)
	program := study.Program{Sources: os.DirFS(".."), Models: stages.Models{n400.Model, artphone.Model}}
	s, err := study.Open(program, study.Options{Cache: dir + "/cache", Out: dir + "/out", NoRemote: true})
	if err != nil {
		log.Panic(err)
	}
	for _, seeds := range []string{"1-2", "1-3"} {
		run, err := s.Run(context.Background(), study.Order{Stages: []string{"lexicon"}, Seeds: seeds})
		if err != nil {
			log.Panic(err)
		}
		fmt.Println(run.Result.Count(pipeline.Ran), "ran,", run.Result.Count(pipeline.Cached), "cached")
	}
	// Output:
	// 3 ran, 0 cached
	// 1 ran, 3 cached
}
