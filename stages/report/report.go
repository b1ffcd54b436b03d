// Package report is the stage that draws the figures and writes the page.
package report

import (
	"slices"

	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/stage"
	"example.org/repro/results/charts"
	"example.org/repro/results/claimrows"
	"example.org/repro/results/figure"
	"example.org/repro/results/findings"
	"example.org/repro/results/page"
	"example.org/repro/results/report"
)

// Params are the stage's parameters.
type Params struct {
	Formats []string `param:"report.formats" default:"svg" choices:"svg,pdf,png" source:"setting" doc:"Formats of the files in figures/. SVG is always written."`
}

// Stage writes report.html and figures/.
var Stage = stage.Define(stage.Spec{
	Name:    "report",
	Doc:     "Draws the figures and writes the report.",
	Reads:   reads(),
	Gathers: true,
}, run)

func reads() []stage.Table {
	tables := []stage.Table{claimrows.Claims, claimrows.Evidence}
	for _, chart := range charts.All() {
		tables = append(tables, chart.Reads...)
	}
	return tables
}

func run(env *stage.Env, p Params) error {
	study, err := readStudy(env)
	if err != nil {
		return err
	}
	shown := shownPoint(study)
	source := charts.Source{Parts: func(table string) []stage.Part {
		return slices.DeleteFunc(slices.Clone(env.Inputs[table]), func(part stage.Part) bool { return part.Point != shown })
	}}
	content := report.Content{Study: study, Shown: study[shown], Overview: p.draw(env, charts.Overview(study))}
	all := charts.All()
	for i, chart := range all {
		figures, tables, err := chart.Draw(source)
		if err != nil {
			return err
		}
		for i := range figures {
			if study.IsSweep() {
				figures[i].Title += " (" + content.Shown.Name() + ")"
			}
		}
		content.Add(chart.Section, p.draw(env, figures), tables)
		env.Progress(i+1, len(all))
		if err := env.Context.Err(); err != nil {
			return err
		}
	}
	env.Files[manifest.ReportName], err = report.Page(content)
	return err
}

// shownPoint picks the point whose figures a sweep shows: the first with results, and of a grid the first whose
// networks learned, if there is one.
func shownPoint(study findings.Study) int {
	ran := func(point findings.Point) bool { return point.Failure == "" }
	learned := slices.IndexFunc(study, func(point findings.Point) bool {
		return ran(point) && !slices.ContainsFunc(point.Claims, func(c findings.Claim) bool { return c.Verdict == claimrows.NotJudged })
	})
	if learned >= 0 && !study.IsReadings() {
		return learned
	}
	return max(slices.IndexFunc(study, ran), 0)
}

func readStudy(env *stage.Env) (findings.Study, error) {
	study := findings.New(env.Points)
	err := stage.Each(env, claimrows.Claims, func(point int, rows []claimrows.Claim) error {
		study.AddClaims(point, rows)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return study, stage.Each(env, claimrows.Evidence, func(point int, rows []claimrows.Figure) error {
		study.AddEvidence(point, rows)
		return nil
	})
}

// draw draws figures for the page, and writes their files.
func (p Params) draw(env *stage.Env, figures []figure.Figure) []page.Figure {
	drawn := page.Draw(figures...)
	for i, f := range figures {
		path := "figures/" + f.Name
		env.Files[path+".svg"] = drawn[i].SVG
		if slices.Contains(p.Formats, "pdf") {
			env.Files[path+".pdf"] = f.PDF()
		}
		if slices.Contains(p.Formats, "png") {
			env.Files[path+".png"] = f.PNG()
		}
	}
	return drawn
}
