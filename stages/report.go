package stages

import (
	"fmt"
	"slices"

	"example.org/repro/pipeline/stage"
	"example.org/repro/results/chart"
	"example.org/repro/results/findings"
	"example.org/repro/results/report"
)

type reportParams struct {
	Formats []string `param:"report.formats" default:"svg" choices:"svg,pdf,png" source:"setting" doc:"Formats of the files in figures/. SVG is always written."`
}

func (models Models) reportStage() stage.Stage {
	var charts []report.Charts
	if models.takeExperiments() {
		charts = append(charts, report.Charts{List: chart.Answers})
	}
	for _, m := range models {
		charts = append(charts, report.Charts{Model: m.Name, List: m.Charts})
	}
	s := stage.Define(stage.Spec{
		Name:    "report",
		Doc:     "Draws the figures of whatever tables the run has, for the report.",
		Reads:   slices.Clone(findings.Tables),
		Gathers: true,
		Follows: true,
	}, func(env *stage.Env, p reportParams) error { return report.Draw(env, charts, p.Formats) })
	s.Constants = fmt.Sprint(models.fixed().About())
	for _, c := range models.Charts() {
		s.Reads, s.Packages = append(s.Reads, c.Reads...), append(s.Packages, stage.PackageOf(c.Draw))
	}
	for _, c := range models.fixed().Charts() {
		s.Constants += fmt.Sprint(c.Claim, c.Section, stage.NameOf(c.Draw))
	}
	return s
}
