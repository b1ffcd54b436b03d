package chart

import (
	"fmt"
	"maps"
	"slices"

	"example.org/repro/results/figure"
	"example.org/repro/simkernel/sample"
)

// Means averages curves, such as those of several seeds, in memory that does not depend on how many there are.
type Means[Key comparable] struct {
	// Most is the largest number of values in any mean.
	Most   int
	curves map[Key]map[float64]sample.Sample
}

// Add takes one value of a curve.
func (m *Means[Key]) Add(key Key, x, y float64) {
	if m.curves == nil {
		m.curves = map[Key]map[float64]sample.Sample{}
	}
	if m.curves[key] == nil {
		m.curves[key] = map[float64]sample.Sample{}
	}
	sum := m.curves[key][x]
	sum.Add(y)
	m.curves[key][x], m.Most = sum, max(m.Most, sum.N)
}

// Has reports whether a curve has any value.
func (m *Means[Key]) Has(key Key) bool { return m.curves[key] != nil }

// At gives a curve's means with their 95% intervals, and NaN where it has no value.
func (m *Means[Key]) At(key Key, xs []float64) figure.Values {
	var values figure.Values
	for _, x := range xs {
		values.Add(m.curves[key][x].Interval())
	}
	return values
}

// Line is a whole curve. It has no label if it has no values, so that it stays out of the legend.
func (m *Means[Key]) Line(key Key, label string, style figure.Style) figure.Line {
	if !m.Has(key) {
		label = ""
	}
	xs := slices.Sorted(maps.Keys(m.curves[key]))
	return figure.Line{Label: label, Style: style, X: xs, Values: m.At(key, xs)}
}

// OverSeeds ends a caption. intervals names how they are drawn.
func (m *Means[Key]) OverSeeds(intervals string) string {
	if m.Most < 2 {
		return ""
	}
	return fmt.Sprintf(" Means over %d seeds; %s are 95%% intervals of the mean.", m.Most, intervals)
}
