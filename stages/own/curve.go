package own

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/table"
	"example.org/repro/results/chart"
	"example.org/repro/results/figure"
	"example.org/repro/results/query"
	"example.org/repro/results/source"
)

// Charts draws curves. One that has a claim's name is shown with that claim.
func Charts(curves []manifest.Curve) (charts []chart.Chart) {
	for _, c := range curves {
		charts = append(charts, chart.Chart{Claim: c.Name, Reads: []stage.Table{named(c.Table)}, Draw: curve(c).draw})
	}
	return charts
}

type curve manifest.Curve

func (c curve) draw(from *source.Tables, sheet *chart.Sheet) {
	if t, _ := from.Whole(c.Table); t != nil {
		f, err := c.figure(t)
		sheet.Show(f)
		from.Err = blame(c.Selection, "curve", c.Name, err)
	}
}

func (c curve) figure(t *table.Table) (figure.Figure, error) {
	rows, errRows := pick(t, c.Selection)
	x, errX := numbers(t, c.X)
	y, errY := numbers(t, c.Y)
	err := cmp.Or(errRows, errX, errY)
	by := make([]*table.Column, len(c.By))
	for i := 0; i < len(by) && err == nil; i++ {
		by[i], err = query.Column(t, c.By[i])
	}
	if err != nil {
		return figure.Figure{}, err
	}
	type place struct {
		line string
		x    float64
	}
	var lines chart.Ordered[string]
	var means chart.Means[string]
	for _, seed := range slices.Sorted(maps.Keys(rows.bySeed)) {
		alike := map[place][]int{} // a seed gives one value at each place, or the band would not be over seeds
		for _, row := range rows.bySeed[seed] {
			if at := (place{label(by, row), number(x, row)}); !math.IsNaN(at.x) && !math.IsInf(at.x, 0) {
				lines.Add(at.line)
				alike[at] = append(alike[at], row)
			}
		}
		for at, rows := range alike {
			if value := mean(y, rows); !math.IsNaN(value) {
				means.Add(at.line, at.x, value)
			}
		}
	}
	panel := figure.Panel{X: figure.Axis{Label: c.X}, Y: figure.Axis{Label: c.Y}}
	for i, line := range lines.AtMost(chart.MaxCurves) {
		drawn := means.Line(line, line, figure.Nth(i))
		drawn.Dots = len(drawn.X) == 1
		panel.Marks = append(panel.Marks, drawn)
	}
	caption := "The mean of " + c.Y + " in the rows of " + c.Table + where(c.Selection) + "."
	return figure.Figure{
		Name: Name + "_" + c.Name, Title: cmp.Or(c.Title, c.Y+" against "+c.X), Panels: []figure.Panel{panel},
		Caption: caption + means.OverSeeds("bands") + chart.FirstOf(len(panel.Marks), len(lines.Values), "lines", c.Table),
	}, nil
}

// label names a row's line. Text speaks for itself, and other values need their column's name.
func label(by []*table.Column, row int) string {
	words := make([]string, len(by))
	for i, c := range by {
		if words[i] = c.Text(row); c.Type != table.Label {
			words[i] = c.Name + " = " + words[i]
		}
	}
	return strings.Join(words, ", ")
}
