// Package stages is the graph of the study. Each stage is a package below it; tables connect them by name.
package stages

import (
	_ "embed"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/codeid"
	"example.org/repro/pipeline/stage"
	"example.org/repro/results/n400rows"
	"example.org/repro/stages/artphone"
	"example.org/repro/stages/bins"
	"example.org/repro/stages/claims"
	"example.org/repro/stages/experiment"
	"example.org/repro/stages/lexicon"
	"example.org/repro/stages/pairs"
	"example.org/repro/stages/partition"
	"example.org/repro/stages/pretrain"
	"example.org/repro/stages/report"
	"example.org/repro/stages/stimuli"
	"example.org/repro/stages/train"
)

// All lists the stages, each after those whose tables it reads.
func All() []stage.Stage {
	return []stage.Stage{
		lexicon.Stage,
		pretrain.Stage,
		train.Stage,
		pairs.Stage,
		bins.Stage,
		experiment.Stage,
		artphone.Stage,
		partition.Stage,
		stimuli.Stage,
		claims.Stage,
		report.Stage,
	}
}

// Robustness is the config of the robustness study.
//
//go:embed robustness.toml
var Robustness []byte

// Model compiles the stages against their sources.
func Model(module *codeid.Module) (*pipeline.Model, error) {
	model := &pipeline.Model{Networks: []pipeline.Network{
		{Name: string(n400rows.Alpha)},
		{Name: string(n400rows.Control), Ignores: "alpha."}, // it has no envelope
	}}
	for _, s := range All() {
		node, err := pipeline.Compile(s, module)
		if err != nil {
			return nil, err
		}
		node.AllAxes = s.Name == claims.Stage.Name // a sweep's result has a row for every point
		model.Nodes = append(model.Nodes, node)
	}
	return model, nil
}
