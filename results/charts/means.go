package charts

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"example.org/repro/results/figure"
)

// moments is a running mean and sum of squared deviations, after Welford.
type moments struct {
	n             int
	mean, squares float64
}

func (m *moments) add(x float64) {
	m.n++
	before := x - m.mean
	m.mean += before / float64(m.n)
	m.squares += before * (x - m.mean)
}

// means averages curves, such as those of several seeds, in memory that does not depend on how many there are.
type means[Key comparable] struct {
	curves map[Key]map[float64]moments
	most   int             // the largest number of values in any mean
	t      map[int]float64 // the t of a 95% interval, by the number of values
}

func (m *means[Key]) add(key Key, x, y float64) {
	if m.curves == nil {
		m.curves, m.t = map[Key]map[float64]moments{}, map[int]float64{}
	}
	curve := m.curves[key]
	if curve == nil {
		curve = map[float64]moments{}
		m.curves[key] = curve
	}
	sum := curve[x]
	sum.add(y)
	curve[x], m.most = sum, max(m.most, sum.n)
}

// at gives a curve's means with their 95% intervals, and NaN where it has no value.
func (m *means[Key]) at(key Key, xs []float64) figure.Values {
	var values figure.Values
	for _, x := range xs {
		switch sum := m.curves[key][x]; sum.n {
		case 0:
			values.Add(math.NaN(), math.NaN(), math.NaN())
		case 1:
			values.Add(sum.mean, sum.mean, sum.mean)
		default:
			n := float64(sum.n)
			if m.t[sum.n] == 0 {
				m.t[sum.n] = distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975)
			}
			half := m.t[sum.n] * math.Sqrt(sum.squares/(n-1)/n)
			values.Add(sum.mean, sum.mean-half, sum.mean+half)
		}
	}
	return values
}

// line is a whole curve. It has no label if it has no points, so that it stays out of the legend.
func (m *means[Key]) line(key Key, label string, style figure.Style) figure.Line {
	var xs []float64
	for x := range m.curves[key] {
		xs = append(xs, x)
	}
	if slices.Sort(xs); xs == nil {
		label = ""
	}
	return figure.Line{Label: label, Style: style, X: xs, Values: m.at(key, xs)}
}

// overSeeds ends a caption. intervals names how they are drawn.
func (m *means[Key]) overSeeds(intervals string) string {
	if m.most < 2 {
		return ""
	}
	return fmt.Sprintf(" Means over %d seeds; %s are 95%% intervals of the mean.", m.most, intervals)
}
