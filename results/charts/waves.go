package charts

import (
	"fmt"
	"slices"

	"example.org/repro/results/figure"
	"example.org/repro/stages/n400/n400rows"
)

const serpAxis = "simulated ERP"

func networkColour(network n400rows.Network) figure.Colour {
	if network == n400rows.Control {
		return figure.Orange
	}
	return figure.Blue
}

func conditionStyle(condition n400rows.Condition) figure.Style {
	if condition == n400rows.Repeated {
		return figure.Style{Colour: figure.Vermilion, Dash: figure.Dashed}
	}
	return figure.Style{Colour: figure.Ink}
}

// timeline is what the input shows at each step of a pair.
type timeline struct{ ordered[n400rows.Moment] }

// spans shades the steps that show an item, and those of the N400 window.
func (t *timeline) spans() []figure.Mark {
	moments := slices.SortedFunc(slices.Values(t.values), func(a, b n400rows.Moment) int { return int(a.Step - b.Step) })
	var marks []figure.Mark
	shade := func(label string, colour figure.Colour, within func(n400rows.Moment) bool) {
		for from := 0; from < len(moments); from++ {
			to := from
			for to < len(moments) && within(moments[to]) {
				to++
			}
			if to > from {
				marks = append(marks, figure.Span{Label: label, Colour: colour,
					From: float64(moments[from].Step) - 0.5, To: float64(moments[to-1].Step) + 0.5})
				from = to
			}
		}
	}
	shade("item shown", figure.Tint(figure.Grey, 0.14), func(m n400rows.Moment) bool {
		return m.Showing == n400rows.ShowingPrime || m.Showing == n400rows.ShowingTarget
	})
	shade("N400 window", figure.Tint(figure.Sky, 0.3), func(m n400rows.Moment) bool { return m.InWindow })
	return marks
}

func wavePanel(title string, marks []figure.Mark) figure.Panel {
	return figure.Panel{
		Title: title, Marks: marks,
		X: figure.Axis{Label: "time step", Include: []float64{0}}, Y: figure.Axis{Label: serpAxis, Include: []float64{0}},
	}
}

func waves(s *sheet) {
	type wave struct {
		n400rows.Network
		n400rows.Type
		n400rows.Condition
	}
	var serp means[wave]
	var networks ordered[n400rows.Network]
	var present ordered[n400rows.Type]
	var steps timeline
	each(s, n400rows.Waves, func(row n400rows.WaveSample) {
		serp.add(wave{row.Network, row.Type, row.Condition}, float64(row.Step), float64(row.Value))
		networks.add(row.Network)
		present.add(row.Type)
		steps.add(row.Moment)
	})
	each(s, n400rows.Blank, func(row n400rows.BlankSample) {
		serp.add(wave{Network: row.Network}, float64(row.Step), float64(row.Value))
	})
	types := present.among(n400rows.Types)
	var panels []figure.Panel
	for _, network := range networks.among(n400rows.Networks) {
		for _, kind := range types {
			marks := steps.spans()
			for _, condition := range []n400rows.Condition{n400rows.Unrelated, n400rows.Repeated} {
				marks = append(marks, serp.line(wave{network, kind, condition}, string(condition), conditionStyle(condition)))
			}
			marks = append(marks, serp.line(wave{Network: network}, "no input", figure.Style{Colour: figure.Blue, Dash: figure.Dotted}))
			panels = append(panels, wavePanel(fmt.Sprintf("%s: %s", network, kind), marks))
		}
	}
	s.show(figure.Figure{
		Name: "waves", Title: "Simulated ERPs to repeated and unrelated pairs", Panels: panels, Columns: len(types), SharedY: true,
		Caption: "The mean activation of the semantic units while a prime and then a target are shown, averaged over the targets of " +
			"each type. Upward is a larger N400. The conditions part only after the prime. The control has no alpha envelope." + serp.overSeeds("bands"),
	})
}

// Past these numbers of conditions a figure cannot be read.
const (
	maxWaves = 14
	maxBars  = 40
)

func firstOf(shown, all int, what, table string) string {
	if shown == all {
		return ""
	}
	return fmt.Sprintf(" These are the first %d of %d %s; the table %s has them all.", shown, all, what, table)
}

func experimentWaves(s *sheet) {
	type wave struct {
		network   n400rows.Network
		condition int
	}
	var serp means[wave]
	var networks ordered[n400rows.Network]
	var conditions ordered[string]
	var steps timeline
	each(s, n400rows.ExperimentWaves, func(row n400rows.ExperimentWaveSample) {
		if condition := conditions.add(row.Condition); condition < maxWaves {
			serp.add(wave{row.Network, condition}, float64(row.Step), float64(row.Value))
		}
		networks.add(row.Network)
		steps.add(row.Moment)
	})
	shown := conditions.values[:min(len(conditions.values), maxWaves)]
	var panels []figure.Panel
	for _, network := range networks.among(n400rows.Networks) {
		marks := steps.spans()
		for i, condition := range shown {
			marks = append(marks, serp.line(wave{network, i}, condition, figure.Nth(i)))
		}
		panels = append(panels, wavePanel(string(network), marks))
	}
	s.show(figure.Figure{
		Name: "experiment_waves", Title: "Simulated ERPs by condition", Panels: panels, Columns: 1, PanelHeight: 160, SharedY: true,
		Caption: "The mean activation of the semantic units over the listed pairs of each condition." + serp.overSeeds("bands") +
			firstOf(len(shown), len(conditions.values), "conditions", n400rows.ExperimentWaves.Name()),
	})
}
