package main

import (
	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/table"
	"example.org/repro/results/chart"
	"example.org/repro/results/claim"
	"example.org/repro/results/figure"
	"example.org/repro/results/findings"
	"example.org/repro/results/source"
	"example.org/repro/simkernel/rng"
	"example.org/repro/stages"
)

var model = stages.Model{
	About: findings.About{
		Name: "walk", Title: "the random walk model of choice",
		Citation: "Evidence is summed one step at a time, until it reaches the bound for one of two responses.",
		Sources:  "The random walk is not compared with any published number.",
	},
	Stages: []stage.Stage{
		stage.Define(stage.Spec{Name: "walk", Doc: "Simulates choices at each bound.", Writes: []stage.Table{choices}}, simulate),
	},
	Paper: claim.Paper[[]choice]{
		Reads: []stage.Table{choices},
		Cases: bySeed,
		Claims: []claim.Claim[[]choice]{{
			Topic: "trade_off", Test: tradesOff,
			Statement: "Caution buys accuracy with time.",
			Criterion: "Choices at the widest bound are slower, and more often right, than at the narrowest.",
		}},
	},
	Charts:   []chart.Chart{{Claim: "trade_off", Reads: []stage.Table{choices}, Draw: draw}},
	Readings: []stages.Reading{stages.Read("no signal", "walk.drift=0")},
}

type params struct {
	stage.Seeded

	Drift  float64 `param:"walk.drift" default:"0.1" range:"[0,0.5]" source:"reading" doc:"How far above 0.5 the chance of a step towards the right response lies."`
	Trials int     `param:"walk.trials" default:"2000" range:"[1,1000000]" source:"setting" doc:"Choices at each bound."`
}

type choice struct {
	Seed     int32   `col:"seed,key" doc:"The seed."`
	Bound    int32   `col:"bound,key" doc:"The evidence that a response needs."`
	Accuracy float64 `col:"accuracy" doc:"The share of right responses."`
	Steps    float64 `col:"steps" doc:"The mean number of steps to a response."`
}

var choices = table.Declare[choice]("walk_choices", "Accuracy and time at each bound.")

func simulate(env *stage.Env, p params) error {
	random := rng.Stream(uint64(p.Seed), "steps")
	var rows []choice
	for bound := int32(1); bound <= 6; bound++ {
		var right, steps float64
		for range p.Trials {
			var evidence int32
			for ; -bound < evidence && evidence < bound; steps++ {
				if random.Float64() < 0.5+p.Drift {
					evidence++
				} else {
					evidence--
				}
			}
			if evidence > 0 {
				right++
			}
		}
		rows = append(rows, choice{p.Seed, bound, right / float64(p.Trials), steps / float64(p.Trials)})
	}
	return stage.Write(env, choices, rows)
}

func bySeed(from *source.Tables) map[int32][]choice {
	seeds := map[int32][]choice{}
	for row := range source.Rows(from, choices) {
		seeds[row.Seed] = append(seeds[row.Seed], row)
	}
	return seeds
}

func tradesOff(t *claim.Test, rows []choice) {
	hasty, cautious := rows[0], rows[len(rows)-1]
	t.Record(claim.Quantity{Name: "accuracy gained", Headline: true}, "", "", cautious.Accuracy-hasty.Accuracy)
	t.Require(cautious.Steps > hasty.Steps, "cautious choices take %.1f steps, and hasty ones %.1f", cautious.Steps, hasty.Steps)
	t.Require(cautious.Accuracy > hasty.Accuracy, "accuracy goes from %.3f to %.3f", hasty.Accuracy, cautious.Accuracy)
}

func draw(from *source.Tables, sheet *chart.Sheet) {
	var accuracy chart.Means[string]
	for row := range source.Rows(from, choices) {
		accuracy.Add("", float64(row.Bound), row.Accuracy)
	}
	sheet.Show(figure.Figure{
		Name: "walk_accuracy", Title: "Accuracy at each bound", Caption: "The share of right responses." + accuracy.OverSeeds("bands"),
		Panels: []figure.Panel{{
			X: figure.Axis{Label: "bound"}, Y: figure.Axis{Label: "accuracy"}, Marks: []figure.Mark{accuracy.Line("", "", figure.Nth(0))},
		}},
	})
}
