package chart

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"example.org/repro/results/claim"
	"example.org/repro/results/figure"
	"example.org/repro/results/findings"
)

// Overview has the figures that compare the points of a sweep. A plain run has none.
func Overview(run findings.Run) []figure.Figure {
	claims := run.Claims()
	if !run.IsSweep() || len(claims) == 0 {
		return nil
	}
	var s Sheet
	if run.IsReadings() {
		s.Show(matrix(run, claims))
		return s.Figures
	}
	claims = slices.DeleteFunc(claims, func(c findings.Claim) bool { return c.Headline() == nil })
	if len(run.Keys()) == 2 {
		s.Show(heatMaps(run, claims))
	} else {
		s.Show(curves(run, claims))
	}
	return s.Figures
}

func matrix(run findings.Run, claims []findings.Claim) figure.Figure {
	verdicts := []claim.Verdict{claim.Holds, claim.Mixed, claim.Fails, claim.NotJudged, claim.NotApplicable}
	m := figure.Map{Grid: figure.Named(len(claims), len(run)), Categories: []figure.Category{
		{Label: "holds", Colour: figure.Tint(figure.Sky, 0.5)},
		{Label: "holds for some seeds", Colour: figure.Tint(figure.Orange, 0.6)},
		{Label: "fails", Colour: figure.Vermilion},
		{Label: "not judged", Colour: figure.Tint(figure.Grey, 0.6)},
		{Label: "not applicable", Colour: figure.Pale},
		{Label: "no results", Colour: figure.Ink},
	}}
	var readings, ids []string
	for _, c := range claims {
		ids = append(ids, c.ID)
	}
	for _, point := range run {
		readings = append(readings, point.Name())
		for _, id := range ids {
			category, text := len(verdicts), ""
			if c := point.Claim(id); c != nil && slices.Contains(verdicts, c.Verdict) {
				category, text = slices.Index(verdicts, c.Verdict), c.Sign()
			}
			m.Cells, m.Texts = append(m.Cells, category), append(m.Texts, text)
		}
	}
	return figure.Figure{
		Name: "robustness", Title: "The claims under other readings of the papers", PanelHeight: 62 + 13*float64(len(run)),
		Panels:  []figure.Panel{{X: figure.Axis{Names: ids}, Y: figure.Axis{Names: readings, Down: true}, Marks: []figure.Mark{m}}},
		Caption: "Each row is one reading, and each cell a claim’s verdict under it. " + run.SignKey(),
	}
}

// sweepAxis is the values that one key takes.
type sweepAxis struct {
	key string
	Ordered[string]
	// numbers is parallel to the values, which it sorts, or nil if they are not all numbers.
	numbers []float64
}

func newSweepAxis(run findings.Run, label int) sweepAxis {
	axis := sweepAxis{key: run.Keys()[label]}
	var given Ordered[string]
	number := map[string]float64{}
	for _, point := range run {
		value := point.Labels[label].Value
		given.Add(value)
		if x, err := strconv.ParseFloat(value, 64); err == nil {
			number[value] = x
		}
	}
	numeric := len(number) == len(given.Values)
	if numeric {
		slices.SortFunc(given.Values, func(a, b string) int { return cmp.Compare(number[a], number[b]) })
	}
	for _, value := range given.Values {
		if axis.Add(value); numeric {
			axis.numbers = append(axis.numbers, number[value])
		}
	}
	return axis
}

// named spaces the values evenly. Long numbers are rounded, as far as they stay apart.
func (a sweepAxis) named() figure.Axis {
	for digits := 3; digits < 17; digits++ {
		names := slices.Clone(a.Values)
		for i, x := range a.numbers {
			if rounded := strconv.FormatFloat(x, 'g', digits, 64); len(rounded) < len(names[i]) {
				names[i] = rounded
			}
		}
		if len(slices.Compact(slices.Clone(names))) == len(names) {
			return figure.Axis{Label: a.key, Names: names}
		}
	}
	return figure.Axis{Label: a.key, Names: a.Values}
}

// scaled places numbers by their size, on a logarithmic scale if their ratios are more alike than their differences.
func (a sweepAxis) scaled() (figure.Axis, []float64) {
	if len(a.numbers) < 2 {
		return a.named(), figure.Positions(len(a.Values))
	}
	low, high := a.numbers[0], a.numbers[len(a.numbers)-1]
	middle := (a.numbers[len(a.numbers)/2] + a.numbers[(len(a.numbers)-1)/2]) / 2
	return figure.Axis{Label: a.key, Log: middle-low < (high-low)/4}, a.numbers
}

// headlines lays the number that pick takes from the claim at each point into the curve and place that locate gives.
func headlines(run findings.Run, id string, pick func(findings.Claim) *claim.Estimate, locate func(findings.AtPoint) (figure.Values, int)) (found bool) {
	for _, point := range run {
		if c := point.Claim(id); c != nil && pick(*c) != nil {
			values, i := locate(point)
			values.Y[i], values.Low[i], values.High[i], found = pick(*c).Mean, pick(*c).Low, pick(*c).High, true
		}
	}
	return found
}

const failingLabel = "the claim fails"

func sweepCaption(run findings.Run) string {
	caption := "One number sums up each claim that was judged; its verdict may rest on others too."
	if seeds := run.Seeds(); seeds > 1 {
		caption += fmt.Sprintf(" Numbers that depend on the seed are means over up to %d seeds.", seeds)
	}
	return caption
}

// curves plots each headline against the first key, with a curve for each setting of any others.
func curves(run findings.Run, claims []findings.Claim) figure.Figure {
	along := newSweepAxis(run, 0)
	xAxis, xs := along.scaled()
	var others Ordered[string]
	other := func(point findings.AtPoint) int {
		point.Labels = point.Labels[1:]
		return others.Add(point.Name())
	}
	for _, point := range run {
		other(point)
	}
	if len(others.Values) > MaxCurves {
		return figure.Figure{}
	}
	var panels []figure.Panel
	for _, c := range claims {
		lines := make([]figure.Line, len(others.Values))
		for i, name := range others.Values {
			lines[i] = figure.Line{Label: name, Style: figure.Nth(i), Dots: len(xs) <= 30, X: xs, Values: figure.Blank(len(xs))}
			lines[i].Flagged, lines[i].FlagLabel = make([]bool, len(xs)), failingLabel
		}
		panel := figure.Panel{Title: c.ID, X: xAxis, Y: figure.Axis{Label: c.HeadlineName(), Include: []float64{0}}}
		place := func(point findings.AtPoint) int { return along.index[point.Labels[0].Value] }
		if len(run.Keys()) == 1 {
			control := lines[0]
			control.Label, control.Values, control.Flagged = "control", figure.Blank(len(xs)), nil
			control.Style = figure.Style{Colour: figure.Orange, Dash: figure.Dashed}
			lines[0].Label = "model"
			if headlines(run, c.ID, findings.Claim.ControlHeadline, func(p findings.AtPoint) (figure.Values, int) { return control.Values, place(p) }) {
				lines = append(lines, control)
			}
		}
		headlines(run, c.ID, findings.Claim.Headline, func(p findings.AtPoint) (figure.Values, int) {
			lines[other(p)].Flagged[place(p)] = p.Claim(c.ID).Failing()
			return lines[other(p)].Values, place(p)
		})
		for _, line := range lines {
			panel.Marks = append(panel.Marks, line)
		}
		panels = append(panels, panel)
	}
	caption := sweepCaption(run)
	if run.Seeds() > 1 {
		caption += " Their 95% intervals are drawn."
	}
	caption += " A point that gave no results, or where the claim was not judged, leaves a gap."
	return figure.Figure{Name: "sweep", Title: "Each claim’s headline number across " + along.key, Panels: panels, Columns: 3, PanelHeight: 160, Caption: caption}
}

func heatMaps(run findings.Run, claims []findings.Claim) figure.Figure {
	x, y := newSweepAxis(run, 0), newSweepAxis(run, 1)
	var panels []figure.Panel
	for _, c := range claims {
		cells := figure.Blank(len(x.Values) * len(y.Values))
		failing := make([]bool, len(cells.Y))
		headlines(run, c.ID, findings.Claim.Headline, func(p findings.AtPoint) (figure.Values, int) {
			i := y.index[p.Labels[1].Value]*len(x.Values) + x.index[p.Labels[0].Value]
			failing[i] = p.Claim(c.ID).Failing()
			return cells, i
		})
		heat := figure.Heat{Grid: figure.Named(len(x.Values), len(y.Values)), Cells: cells.Y, Missing: "no result, or not judged",
			Flagged: failing, FlagLabel: failingLabel}
		panels = append(panels, figure.Panel{Title: c.ID, Subtitle: c.HeadlineName(), X: x.named(), Y: y.named(), Marks: []figure.Mark{heat}})
	}
	return figure.Figure{
		Name: "sweep", Title: "Each claim’s headline number across " + x.key + " and " + y.key,
		Panels: panels, Columns: 3, PanelHeight: 150, SharedY: true,
		Caption: sweepCaption(run) + " Each panel has its own colour scale. The control is not shown.",
	}
}
