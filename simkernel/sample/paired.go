package sample

import "math"

// Paired is a series of pairs of numbers.
type Paired struct {
	X, Y     Sample
	products float64 // the sum of the products of deviations from the means
}

// Add takes one more pair.
func (p *Paired) Add(x, y float64) {
	before := x - p.X.Mean
	p.X.Add(x)
	p.Y.Add(y)
	p.products += float64(before * (y - p.Y.Mean))
}

// R is Pearson's correlation, and NaN if either series does not vary.
func (p Paired) R() float64 { return p.products / math.Sqrt(p.X.squares*p.Y.squares) }

// T is the t statistic of R against 0, with N - 2 degrees of freedom.
func (p Paired) T() float64 {
	r := p.R()
	return r * math.Sqrt(float64(p.X.N-2)/max(1-float64(r*r), 0))
}
