package sample

import (
	"math"
	"slices"

	"example.org/repro/simkernel/fmath"
)

// Correlation is Pearson's r of N pairs, after so many covariates were taken out of both.
type Correlation struct {
	R             float64
	N, Covariates int
}

// Interval is r with the ends of its 95% interval by Fisher's z, each to six digits. They are NaN for too few pairs.
func (c Correlation) Interval() (r, low, high float64) {
	const z = 1.959963984540054
	r, low, high = c.R, math.NaN(), math.NaN()
	if free := c.N - 3 - c.Covariates; free > 0 {
		// tanh(atanh r ± m) = (r ± tanh m) / (1 ± r tanh m)
		growth := fmath.Exp(2 * z / math.Sqrt(float64(free)))
		m := (growth - 1) / (growth + 1)
		low, high = (r-m)/(1-float64(r*m)), (r+m)/(1+float64(r*m))
	}
	return SixDigits(r), SixDigits(low), SixDigits(high)
}

// A Basis spans a constant and some covariates, with orthogonal vectors of length 1.
type Basis [][]float64

// NewBasis takes covariates of n values each. One that the earlier ones explain adds nothing.
func NewBasis(n int, covariates [][]float64) Basis {
	var b Basis
	for _, x := range append([][]float64{slices.Repeat([]float64{1}, n)}, covariates...) {
		if rest, left := b.residuals(x); left > 0 {
			for i := range rest {
				rest[i] /= math.Sqrt(left)
			}
			b = append(b, rest)
		}
	}
	return b
}

// residuals also gives their sum of squares, which is 0 if they are only rounding.
func (b Basis) residuals(x []float64) (rest []float64, left float64) {
	rest = slices.Clone(x)
	for range 2 { // the second pass removes the rounding of the first
		for _, direction := range b {
			along := dot(rest, direction)
			for i := range rest {
				rest[i] -= float64(along * direction[i])
			}
		}
	}
	if left = dot(rest, rest); left <= 1e-20*dot(x, x) {
		left = 0
	}
	return rest, left
}

func dot(x, y []float64) (sum float64) {
	for i := range x {
		sum += float64(x[i] * y[i])
	}
	return sum
}

// Correlate gives the partial correlation, which without covariates is the plain one. It is NaN if they explain x or y.
func (b Basis) Correlate(x, y []float64) Correlation {
	c := Correlation{math.NaN(), len(x), len(b) - 1}
	restX, leftX := b.residuals(x)
	restY, leftY := b.residuals(y)
	if leftX > 0 && leftY > 0 && c.N > c.Covariates+2 {
		c.R = max(-1, min(1, dot(restX, restY)/math.Sqrt(leftX)/math.Sqrt(leftY)))
	}
	return c
}

// Explained is the R² of y's regression on the covariates.
func (b Basis) Explained(y []float64) float64 {
	_, total := b[:min(len(b), 1)].residuals(y)
	_, left := b.residuals(y)
	return 1 - left/total
}
