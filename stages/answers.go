package stages

import (
	"slices"

	"example.org/repro/pipeline/stage"
	"example.org/repro/results/answer"
	"example.org/repro/stages/answers"
)

func (models Models) takeExperiments() bool {
	return slices.ContainsFunc(models, func(m Model) bool { return m.Experiment != nil })
}

func (models Models) answersStage() stage.Stage {
	spec := stage.Spec{
		Name:    "answers",
		Doc:     "Gives the contrasts of your experiment with their intervals, and compares each model with your human data.",
		Writes:  answer.Tables,
		Follows: true,
	}
	var all []answers.Answerer
	for _, m := range models {
		if m.Experiment != nil {
			all, spec.Reads = append(all, answers.Answerer{Model: m.Name, Experiment: m.Experiment}), append(spec.Reads, m.Experiment.Reads...)
			spec.Needs = append(spec.Needs, m.Experiment.Reads[0])
		}
	}
	s := stage.Define(spec, func(env *stage.Env, p answers.Params) error { return p.Run(env, all, nil) })
	if slices.ContainsFunc(all, func(a answers.Answerer) bool { return a.OfTrials }) {
		s = stage.Define(spec, func(env *stage.Env, p answers.TrialParams) error {
			design, err := p.Design()
			if err != nil {
				return err
			}
			return p.Run(env, all, design)
		})
	}
	for _, a := range all {
		s.Packages, s.Constants = append(s.Packages, a.Package), s.Constants+" "+a.Model
	}
	return s
}
