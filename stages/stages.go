// Package stages is the graph of the study. Each stage is a package below it; tables connect them by name.
package stages

import (
	_ "embed"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/codeid"
	"example.org/repro/pipeline/stage"
	"example.org/repro/stages/artphone/artmaps"
	"example.org/repro/stages/artphone/partition"
	"example.org/repro/stages/artphone/stimuli"
	"example.org/repro/stages/n400/bins"
	"example.org/repro/stages/n400/claims"
	"example.org/repro/stages/n400/experiment"
	"example.org/repro/stages/n400/lexicon"
	"example.org/repro/stages/n400/n400rows"
	"example.org/repro/stages/n400/pairs"
	"example.org/repro/stages/n400/pretrain"
	"example.org/repro/stages/n400/train"
	"example.org/repro/stages/report"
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
		artmaps.Stage,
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
func Model(module *codeid.Module) (pipeline.Stages, error) {
	var model pipeline.Stages
	variants := []stage.Variant{{Name: string(n400rows.Alpha)}, {Name: string(n400rows.Control), Ignores: "alpha."}}
	for _, s := range All() {
		node, err := pipeline.Compile(s, variants, module)
		if err != nil {
			return nil, err
		}
		node.AllAxes = s.Name == claims.Stage.Name // a sweep's result has a row for every point
		model = append(model, node)
	}
	return model, nil
}
