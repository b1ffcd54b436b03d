package answers_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"example.org/repro/pipeline/stage"
	"example.org/repro/results/answer"
	"example.org/repro/results/source"
	"example.org/repro/simkernel/probe"
	"example.org/repro/simkernel/rng"
	"example.org/repro/stages/answers"
	"example.org/repro/stages/internal/stagetest"
	"example.org/repro/stages/trials"
)

type set = stagetest.Set

// echo is a network whose wave is its input, with a memory of earlier ones.
type echo struct{ input, wave [probe.Lanes]float32 }

func (e *echo) Reset()                   { *e = echo{} }
func (e *echo) Outputs(string) []float32 { return e.wave[:] }

func (e *echo) Show(lane int, pattern []float32) {
	if e.input[lane] = 0; pattern != nil {
		e.input[lane] = pattern[0]
	}
}

func (e *echo) Step() []float32 {
	for lane, x := range e.input {
		e.wave[lane] = x + float32(.9*e.wave[lane])
	}
	return e.wave[:]
}

type toyTrial struct {
	trials.Pair
	Size float32 `col:"size" doc:"The wave at the target's second step."`
}

var toyTables = trials.Declare[toyTrial]("toy")

type toyParams struct {
	stage.Replicate
	Source trials.Source
	Pace   trials.Pace
}

var toyStage = stage.Define(stage.Spec{Name: "toy"}, func(env *stage.Env, p toyParams) error {
	design, err := p.Source.Load(p.Pace, nil)
	if err != nil {
		return err
	}
	return trials.Task{
		Replicate: p.Replicate, Tables: toyTables,
		Meter: trials.Meter{Measures: []string{"size"}, Measure: func(wave []float32, onset, _ int, into []float32) int {
			into[0] = wave[onset+1]
			return onset + 2
		}},
		Pattern: func(item string) []float32 {
			return []float32{float32(len(item)) + rng.Stream(uint64(p.Seed), item).Float32()}
		},
		Open: func(*probe.Probe) (trials.Network, error) { return &echo{}, nil },
	}.Run(env, design)
})

// toyFile crosses relation and lag within 11 targets, of which 5 are rare. Each has two primes in a condition, and 8
// participants, of whom one has missing values.
func toyFile() string {
	var file strings.Builder
	file.WriteString("prime,target,relation,lag,rarity,participant,human,length,list,order\n")
	stream := rng.Stream(1, "people")
	for target := range 11 {
		name := strings.Repeat("t", 1+target%4) + string(rune('a'+target))
		for cell := range 8 {
			relation, own := []string{"far", "near"}[cell/4], rng.Uniform(stream, 0, 1)
			prime := strings.Repeat("p", 2-cell/4) + string(rune('a'+cell)) + string(rune('a'+target))
			for participant := range 8 {
				human := fmt.Sprintf("%.4f", own+rng.Uniform(stream, 0, 3)+float64(len(prime)+len(name)+participant)/4)
				if participant == 2 && (target+cell)%7 == 0 {
					human = "NA"
				}
				fmt.Fprintf(&file, "%s,%s,%s,%d,%s,s%d,%s,%d,%c,%d\n", prime, name, relation, cell/2%2,
					[]string{"rare", "common"}[min(target/5, 1)], participant, human, len(name), 'x'+target%3, stream.IntN(100))
			}
		}
	}
	return file.String()
}

var toyStudy = set{"pairs.file": toyFile(), "pairs.columns": "target", "pairs.factors": "relation,lag,rarity", "answers.covariates": "length,list"}

func toyRuns(t *testing.T, s set, seeds int32) (runs []stagetest.Run) {
	for seed := range seeds {
		runs = append(runs, stagetest.Run{Seed: seed + 1, Network: "echo"}.Then(t, s, toyStage))
	}
	return runs
}

// answersStage takes the toy for two models.
func answersStage(failed ...answers.Trained) stage.Stage {
	experiment := answers.Reader{Tables: toyTables, Failed: func(*source.Tables) []answers.Trained { return failed }}.Experiment()
	return stage.Define(stage.Spec{Name: "answers", Reads: experiment.Reads, Writes: answer.Tables}, func(env *stage.Env, p answers.TrialParams) error {
		design, err := p.Design()
		if err != nil {
			return err
		}
		return p.Run(env, []answers.Answerer{{Model: "toy", Experiment: experiment}, {Model: "twin", Experiment: experiment}}, design)
	})
}

// analyse runs the answers stage on so many seeds.
func analyse(t *testing.T, s set, seeds int32, failed ...answers.Trained) stagetest.Run {
	t.Helper()
	runs, all := toyRuns(t, s, seeds), answersStage(failed...)
	body := all.Run
	all.Run = func(env *stage.Env, params reflect.Value) error {
		env.Inputs = stagetest.Env(t, all, runs...).Inputs
		return body(env, params)
	}
	return stagetest.Start(t, s, all)
}
