// Package diffpage writes the comparison of two runs as a page, with the old figures under the new.
package diffpage

import (
	_ "embed"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strconv"

	"example.org/repro/pipeline/stage"
	"example.org/repro/results/charts"
	"example.org/repro/results/diff"
	"example.org/repro/results/figure"
	"example.org/repro/results/findings"
	"example.org/repro/results/page"
)

//go:embed diff.html
var diffTemplate string

// view is what the template sees.
type view struct {
	*diff.Report
	Changed []*diff.Table
	Equal   []string
	Figures []page.Figure
	// Undrawn says why figures are missing.
	Undrawn []string
}

// Write writes a page that needs no other file. It draws the figures whose tables differ. A table that cannot be
// drawn, because it is damaged or has other columns, is named on the page and is no error.
func Write(w io.Writer, report *diff.Report, old, new diff.Run) error {
	v := view{Report: report}
	for i, t := range report.Tables {
		if t.Outcome == diff.Equal {
			v.Equal = append(v.Equal, t.Name)
		} else {
			v.Changed = append(v.Changed, &report.Tables[i])
		}
	}
	for _, chart := range charts.All() {
		changed := slices.IndexFunc(v.Changed, func(t *diff.Table) bool {
			return slices.ContainsFunc(chart.Reads, func(read stage.Table) bool { return read.Schema().Name == t.Name })
		})
		if changed >= 0 && !chart.Schematic {
			v.overlay(chart, v.Changed[changed], old, new)
		}
	}
	text, err := page.Render(diffTemplate, v)
	if err != nil {
		return err
	}
	_, err = w.Write(text)
	return err
}

func (v *view) overlay(chart charts.Chart, changed *diff.Table, old, new diff.Run) {
	var versions [2][]figure.Figure
	var points string
	for i, run := range []diff.Run{old, new} {
		source := sourceOf(run, changed)
		var err error
		if versions[i], _, err = chart.Draw(source); err != nil {
			v.Undrawn = append(v.Undrawn, run.Name+": "+err.Error())
			return
		}
		if name := (findings.Point{Point: source.Points[source.Point]}).Name(); name != "" {
			points += " Of “" + run.Name + "”, the point " + name + " is shown."
		}
	}
	for _, later := range versions[1] {
		if i := slices.IndexFunc(versions[0], func(f figure.Figure) bool { return f.Name == later.Name }); i >= 0 {
			both := figure.Overlay(versions[0][i], later, old.Name)
			both.Caption = "“" + new.Name + "” is drawn over “" + old.Name + "”." + points + " " + later.Caption
			v.Figures = append(v.Figures, page.Draw(both)...)
		}
	}
}

// sourceOf gives a run's tables: in a sweep, those of the point where a table changed most.
func sourceOf(run diff.Run, changed *diff.Table) charts.Source {
	source := charts.Source{Points: make([]stage.Point, 1), Parts: func(table string) []stage.Part {
		data, err := fs.ReadFile(run.Tables, table+".arrow")
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return []stage.Part{{Load: func() ([]byte, error) { return data, err }}}
	}}
	if run.Manifest != nil {
		source.Points = findings.Points(run.Manifest)
	}
	if len(changed.Columns) > 0 && len(changed.Columns[0].Worst) > 0 {
		worst := changed.Columns[0].Worst[0].Key
		source.Point = max(0, slices.IndexFunc(source.Points, func(point stage.Point) bool {
			return !slices.ContainsFunc(point.Labels, func(label stage.Label) bool {
				i := slices.Index(changed.Key, label.Name)
				return i >= 0 && !sameValue(worst[i], label.Value)
			})
		}))
	}
	return source
}

func sameValue(a, b string) bool {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	return a == b || errA == nil && errB == nil && x == y
}
