// Package sample sums up a series of numbers in constant memory, with the same bits on every CPU.
package sample

import "math"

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
