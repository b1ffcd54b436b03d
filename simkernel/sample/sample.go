// Package sample sums up a series of numbers in constant memory, with the same bits on every CPU.
package sample

import (
	"math"
	"strconv"
	"sync"

	"gonum.org/v1/gonum/stat/distuv"
)

// Sample holds the count, mean and spread of the numbers added so far (Welford's method).
type Sample struct {
	N       int
	Mean    float64
	squares float64 // the sum of squared deviations from the mean
}

// Add takes one more number.
func (s *Sample) Add(x float64) {
	s.N++
	before := x - s.Mean
	s.Mean += before / float64(s.N)
	s.squares += float64(before * (x - s.Mean))
}

// StandardError is that of the mean, and 0 for fewer than two numbers.
func (s Sample) StandardError() float64 {
	if s.N < 2 {
		return 0
	}
	return math.Sqrt(s.squares / float64(s.N-1) / float64(s.N))
}

// T is the t statistic of the mean against 0, and 0 if the numbers do not vary.
func (s Sample) T() float64 {
	if se := s.StandardError(); se > 0 {
		return s.Mean / se
	}
	return 0
}

// Margin is half the width of the mean's 95% t interval, and 0 for fewer than two numbers.
func (s Sample) Margin() float64 {
	if s.N < 2 {
		return 0
	}
	return float64(CriticalT(.05, s.N-1) * s.StandardError())
}

// CriticalT is the t that is significant at a two-sided p. It has six digits, as the library's last depend on the CPU.
func CriticalT(p float64, degrees int) float64 {
	type question struct {
		p       float64
		degrees int
	}
	t, known := quantiles.Load(question{p, degrees})
	if !known {
		t = quantile(p, float64(degrees))
		quantiles.Store(question{p, degrees}, t)
	}
	return t.(float64)
}

func quantile(p, degrees float64) float64 {
	return SixDigits(distuv.StudentsT{Sigma: 1, Nu: degrees}.Quantile(1 - float64(p/2)))
}

var quantiles sync.Map // a figure asks for thousands of intervals

// Interval is the mean with the ends of its 95% t interval, each to six digits. All are NaN for an empty sample.
func (s Sample) Interval() (mean, low, high float64) {
	if s.N == 0 {
		return math.NaN(), math.NaN(), math.NaN()
	}
	margin := s.Margin()
	return SixDigits(s.Mean), SixDigits(s.Mean - margin), SixDigits(s.Mean + margin)
}

// SixDigits rounds to six significant digits.
func SixDigits(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 5, 64), 64)
	return rounded
}
