package main

import "slices"

// A sample is one quantity, round by round.
type sample []float64

func each[T any](rounds []T, quantity func(T) float64) sample {
	s := make(sample, len(rounds))
	for i, r := range rounds {
		s[i] = quantity(r)
	}
	return s
}

func (s sample) median() float64 {
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[(len(s)-1)/2] + sorted[len(s)/2]) / 2
}

// over divides within each round, so that what slowed both sides cancels.
func (s sample) over(divisors sample) sample {
	ratios := make(sample, len(s))
	for i := range s {
		ratios[i] = s[i] / divisors[i]
	}
	return ratios
}
