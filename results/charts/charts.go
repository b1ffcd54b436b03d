// Package charts turns the study's tables into figures.
package charts

import (
	"slices"

	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/table"
	"example.org/repro/results/figure"
	"example.org/repro/results/findings"
	"example.org/repro/results/page"
	"example.org/repro/stages/artphone/artrows"
	"example.org/repro/stages/n400/n400rows"
)

// Source is the tables of one point of a run.
type Source struct {
	// Parts gives the files of a table, or none if the run lacks it.
	Parts func(table string) []stage.Part
	// Points and Point pick the rows of a sweep's merged tables. Without Points, all rows count.
	Points []stage.Point
	Point  int
}

// Chart is what some tables show.
type Chart struct {
	// Section is the heading under which the report shows it.
	Section string
	Reads   []stage.Table
	// Schematic marks a diagram, which has no curves to compare.
	Schematic bool
	draw      func(*sheet)
}

// The sections.
const (
	n400Section       = "The N400 model"
	experimentSection = "Experiment"
	artphoneSection   = "ARTphone"
	stimuliSection    = "Stimuli"
)

// All lists the charts in the order of display.
func All() []Chart {
	reads := func(tables ...stage.Table) []stage.Table { return tables }
	return []Chart{
		{Section: n400Section, Reads: reads(n400rows.Waves, n400rows.Blank), draw: waves},
		{Section: n400Section, Reads: reads(n400rows.Reductions), draw: reductions},
		{Section: n400Section, Reads: reads(n400rows.Bins), draw: bins},
		{Section: n400Section, Reads: reads(n400rows.PretrainCurve, n400rows.TrainCurve), draw: learning},
		{Section: n400Section, Reads: reads(n400rows.Weights), draw: network, Schematic: true},
		{Section: experimentSection, Reads: reads(n400rows.ExperimentWaves), draw: experimentWaves},
		{Section: experimentSection, Reads: reads(n400rows.ExperimentAmplitudes), draw: experimentAmplitudes},
		{Section: artphoneSection, Reads: reads(artrows.Traces, artrows.Peaks), draw: traces},
		{Section: artphoneSection, Reads: reads(artrows.Cells, artrows.Shares), draw: maps},
		{Section: artphoneSection, Reads: reads(artrows.Regions, artrows.Examples, artrows.Shares), draw: partition},
		{Section: stimuliSection, Reads: reads(artrows.Stimuli, artrows.StimulusTraces), draw: stimuli},
	}
}

// Draw returns the chart's figures and tables: none if the run lacks what it shows.
func (c Chart) Draw(source Source) ([]figure.Figure, []page.Table, error) {
	s := &sheet{Source: source}
	if s.Points == nil {
		s.Points = make([]stage.Point, 1)
	}
	c.draw(s)
	return s.figures, s.tables, s.err
}

// sheet is a chart in the making. It keeps the first error, after which tables read as empty.
type sheet struct {
	Source
	figures []figure.Figure
	tables  []page.Table
	err     error
}

// show adds a figure, unless it is empty.
func (s *sheet) show(f figure.Figure) {
	if len(f.Panels) > 0 || f.Diagram != nil {
		s.figures = append(s.figures, f)
	}
}

// each visits the rows of a table, holding one part at a time.
func each[Row any](s *sheet, t table.Of[Row], visit func(Row)) {
	for _, part := range s.Parts(t.Name()) {
		for _, row := range rowsOf(s, t, part) {
			visit(row)
		}
	}
}

// first reads the first part of a table, which is the only one unless there is one for each seed.
func first[Row any](s *sheet, t table.Of[Row]) []Row {
	if parts := s.Parts(t.Name()); len(parts) > 0 {
		return rowsOf(s, t, parts[0])
	}
	return nil
}

func rowsOf[Row any](s *sheet, t table.Of[Row], part stage.Part) (found []Row) {
	var data []byte
	if s.err == nil {
		data, s.err = part.Load()
	}
	if s.err == nil {
		s.err = findings.EachPoint(t, data, s.Points, func(point int, rows []Row) {
			switch {
			case point != s.Point:
			case found == nil:
				found = slices.Clip(rows) // usually all there is, so not worth a copy
			default:
				found = append(found, rows...)
			}
		})
	}
	return found
}

// ordered numbers values in the order in which they first come.
type ordered[T comparable] struct {
	values []T
	index  map[T]int
}

func (o *ordered[T]) add(value T) int {
	i, seen := o.index[value]
	if !seen {
		if o.index == nil {
			o.index = map[T]int{}
		}
		i, o.index[value], o.values = len(o.values), len(o.values), append(o.values, value)
	}
	return i
}

// among keeps those of a fixed order that came.
func (o *ordered[T]) among(order []T) []T {
	return slices.DeleteFunc(slices.Clone(order), func(value T) bool { _, seen := o.index[value]; return !seen })
}

func names[T ~string](values []T) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(value)
	}
	return texts
}
