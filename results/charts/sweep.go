package charts

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"example.org/repro/results/claimrows"
	"example.org/repro/results/figure"
	"example.org/repro/results/findings"
	"example.org/repro/stages/n400/n400rows"
)

// maxSeries is how many settings of the other keys get a curve each.
const maxSeries = 14

// Overview has the figures that compare the points of a sweep. A plain run has none.
func Overview(study findings.Study) []figure.Figure {
	claims := study.Claims()
	if !study.IsSweep() || len(claims) == 0 {
		return nil
	}
	s := &sheet{}
	if study.IsReadings() {
		s.show(matrix(study, claims))
		return s.figures
	}
	claims = slices.DeleteFunc(claims, func(c findings.Claim) bool {
		return !slices.ContainsFunc(study, func(p findings.Point) bool { return judged(p, c.ID(), findings.Claim.Headline) != nil })
	})
	if len(study.Keys()) == 2 {
		s.show(heatMaps(study, claims))
	} else {
		s.show(curves(study, claims))
	}
	return s.figures
}

func matrix(study findings.Study, claims []findings.Claim) figure.Figure {
	verdicts := []claimrows.Verdict{claimrows.Holds, claimrows.Mixed, claimrows.Fails, claimrows.NotJudged, claimrows.NotApplicable}
	m := figure.Map{Grid: figure.Named(len(claims), len(study)), Categories: []figure.Category{
		{Label: "holds", Colour: figure.Tint(figure.Sky, 0.5)},
		{Label: "holds for some seeds", Colour: figure.Tint(figure.Orange, 0.6)},
		{Label: "fails", Colour: figure.Vermilion},
		{Label: "not judged", Colour: figure.Tint(figure.Grey, 0.6)},
		{Label: "not applicable", Colour: figure.Pale},
		{Label: "no results", Colour: figure.Ink},
	}}
	var readings, ids []string
	for _, claim := range claims {
		ids = append(ids, claim.ID())
	}
	for _, point := range study {
		readings = append(readings, point.Name())
		for _, id := range ids {
			category, text := len(verdicts), ""
			if claim := point.Claim(id); claim != nil && slices.Contains(verdicts, claim.Verdict) {
				category, text = slices.Index(verdicts, claim.Verdict), claim.Sign()
			}
			m.Cells, m.Texts = append(m.Cells, category), append(m.Texts, text)
		}
	}
	return figure.Figure{
		Name: "robustness", Title: "The claims under other readings of the papers", PanelHeight: 62 + 13*float64(len(study)),
		Panels:  []figure.Panel{{X: figure.Axis{Names: ids}, Y: figure.Axis{Names: readings, Down: true}, Marks: []figure.Mark{m}}},
		Caption: "Each row is one reading, and each cell a claim’s verdict under it. " + study.SignKey(),
	}
}

// sweepAxis is the values that one key takes.
type sweepAxis struct {
	key string
	ordered[string]
	// numbers is parallel to the values, which it sorts, or nil if they are not all numbers.
	numbers []float64
}

func newSweepAxis(study findings.Study, label int) sweepAxis {
	axis := sweepAxis{key: study.Keys()[label]}
	var given ordered[string]
	number := map[string]float64{}
	for _, point := range study {
		value := point.Labels[label].Value
		given.add(value)
		if x, err := strconv.ParseFloat(value, 64); err == nil {
			number[value] = x
		}
	}
	numeric := len(number) == len(given.values)
	if numeric {
		slices.SortFunc(given.values, func(a, b string) int { return cmp.Compare(number[a], number[b]) })
	}
	for _, value := range given.values {
		if axis.add(value); numeric {
			axis.numbers = append(axis.numbers, number[value])
		}
	}
	return axis
}

// named spaces the values evenly. Long numbers are rounded, as far as they stay apart.
func (a sweepAxis) named() figure.Axis {
	for digits := 3; digits < 17; digits++ {
		names := slices.Clone(a.values)
		for i, x := range a.numbers {
			if rounded := strconv.FormatFloat(x, 'g', digits, 64); len(rounded) < len(names[i]) {
				names[i] = rounded
			}
		}
		if len(slices.Compact(slices.Clone(names))) == len(names) {
			return figure.Axis{Label: a.key, Names: names}
		}
	}
	return figure.Axis{Label: a.key, Names: a.values}
}

// scaled places numbers by their size, on a logarithmic scale if their ratios are more alike than their differences.
func (a sweepAxis) scaled() (figure.Axis, []float64) {
	if len(a.numbers) < 2 {
		return a.named(), figure.Positions(len(a.values))
	}
	low, high := a.numbers[0], a.numbers[len(a.numbers)-1]
	middle := (a.numbers[len(a.numbers)/2] + a.numbers[(len(a.numbers)-1)/2]) / 2
	return figure.Axis{Label: a.key, Log: middle-low < (high-low)/4}, a.numbers
}

// headline picks the model's number, or the control's.
type headline func(findings.Claim) *claimrows.Figure

// judged is a claim's headline at a point, or nil. That of a network that did not learn would pass for an effect.
func judged(point findings.Point, id string, of headline) *claimrows.Figure {
	if claim := point.Claim(id); claim != nil && claim.Verdict != claimrows.NotJudged {
		return of(*claim)
	}
	return nil
}

// headlines lays the claim's headline at each point into the curve and place that locate gives.
func headlines(study findings.Study, id string, of headline, locate func(findings.Point) (figure.Values, int)) (found bool) {
	for _, point := range study {
		if number := judged(point, id, of); number != nil {
			values, i := locate(point)
			values.Y[i], values.Low[i], values.High[i], found = number.Mean, number.Low, number.High, true
		}
	}
	return found
}

func sweepCaption(study findings.Study) string {
	caption := "One number sums up each claim that was judged; its verdict may rest on others too."
	if seeds := study.Seeds(); seeds > 1 {
		caption += fmt.Sprintf(" The N400 numbers are means over %d seeds.", seeds)
	}
	return caption
}

// curves plots each headline against the first key, with a curve for each setting of any others.
func curves(study findings.Study, claims []findings.Claim) figure.Figure {
	along := newSweepAxis(study, 0)
	xAxis, xs := along.scaled()
	var others ordered[string]
	other := func(point findings.Point) int {
		point.Labels = point.Labels[1:]
		return others.add(point.Name())
	}
	for _, point := range study {
		other(point)
	}
	if len(others.values) > maxSeries {
		return figure.Figure{}
	}
	var panels []figure.Panel
	for _, claim := range claims {
		lines := make([]figure.Line, len(others.values))
		for i, name := range others.values {
			lines[i] = figure.Line{Label: name, Style: figure.Nth(i), Dots: len(xs) <= 30, X: xs, Values: figure.Blank(len(xs))}
		}
		panel := figure.Panel{Title: claim.ID(), X: xAxis, Y: figure.Axis{Label: claim.HeadlineName(), Include: []float64{0}}}
		place := func(point findings.Point) int { return along.index[point.Labels[0].Value] }
		if len(study.Keys()) == 1 {
			control := lines[0]
			control.Label, control.Values = string(n400rows.Control), figure.Blank(len(xs))
			control.Style = figure.Style{Colour: networkColour(n400rows.Control), Dash: figure.Dashed}
			lines[0].Label = "model"
			if headlines(study, claim.ID(), findings.Claim.ControlHeadline, func(p findings.Point) (figure.Values, int) { return control.Values, place(p) }) {
				lines = append(lines, control)
			}
		}
		headlines(study, claim.ID(), findings.Claim.Headline, func(p findings.Point) (figure.Values, int) { return lines[other(p)].Values, place(p) })
		for _, line := range lines {
			panel.Marks = append(panel.Marks, line)
		}
		panels = append(panels, panel)
	}
	caption := sweepCaption(study)
	if study.Seeds() > 1 {
		caption += " Their 95% intervals are drawn."
	}
	caption += " A point that failed, or where the claim was not judged, leaves a gap."
	return figure.Figure{Name: "sweep", Title: "Each claim’s headline number across " + along.key, Panels: panels, Columns: 3, PanelHeight: 160, Caption: caption}
}

func heatMaps(study findings.Study, claims []findings.Claim) figure.Figure {
	x, y := newSweepAxis(study, 0), newSweepAxis(study, 1)
	var panels []figure.Panel
	for _, claim := range claims {
		cells := figure.Blank(len(x.values) * len(y.values))
		headlines(study, claim.ID(), findings.Claim.Headline, func(p findings.Point) (figure.Values, int) {
			return cells, y.index[p.Labels[1].Value]*len(x.values) + x.index[p.Labels[0].Value]
		})
		heat := figure.Heat{Grid: figure.Named(len(x.values), len(y.values)), Cells: cells.Y, Missing: "failed or not judged"}
		panels = append(panels, figure.Panel{Title: claim.ID(), Subtitle: claim.HeadlineName(), X: x.named(), Y: y.named(), Marks: []figure.Mark{heat}})
	}
	return figure.Figure{
		Name: "sweep", Title: "Each claim’s headline number across " + x.key + " and " + y.key,
		Panels: panels, Columns: 3, PanelHeight: 150, SharedY: true,
		Caption: sweepCaption(study) + " Each panel has its own colour scale. The control is not shown.",
	}
}
