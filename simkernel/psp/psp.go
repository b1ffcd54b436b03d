// Package psp partitions a model's parameter space into the regions that give each qualitative pattern
// (Pitt, Kim, Navarro & Myung 2006), and measures them.
//
// Markov chains search as in the original: each pattern has one, and a proposal that shows a new pattern starts
// another. Volumes then come from fresh draws by importance sampling, which holds for regions of any shape.
// The chains only decide where those draws concentrate. Results are the same bits on every platform.
package psp

import (
	"cmp"
	"fmt"
	"slices"

	"example.org/repro/simkernel/rng"
)

// MaxPatterns is the most patterns that a model may show.
const MaxPatterns = 256

// A Model sets patterns[i] to the pattern at points[i], a point of the unit cube that it must not change.
type Model func(points [][]float64, patterns []int) error

// Search says how hard to look.
type Search struct {
	Dimensions int
	Seed       uint64
	// Steps is the length of each chain per dimension, since a random walk crosses a region that much more slowly.
	// With 0, even draws do all the work.
	Steps int
	// Draws is about how many points measure the volumes. A quarter as many start the chains.
	Draws int
}

// Points is about how many points the search gives a model that has so many patterns.
func (s Search) Points(patterns int) int {
	return s.scouts() + patterns*walkers*s.Steps*s.Dimensions + s.Draws
}

func (s Search) scouts() int { return max(s.Draws/4, walkers) }

// Region is the part of the cube that shows one pattern. It need not be connected.
type Region struct {
	Pattern int
	// Example is a point of the region, near its middle if a chain explored it.
	Example []float64
	// Volume is the estimated share of the cube, and [Low, High] its 95% interval.
	Volume, Low, High float64
	// Hits counts the measuring draws that fell in the region.
	Hits int
}

// Partition returns the regions that it finds, largest first.
func Partition(search Search, model Model) ([]Region, error) {
	s := &survey{Search: search, model: model, byPattern: map[int]*chain{}}
	if err := s.scout(); err != nil {
		return nil, err
	}
	if err := s.walk(); err != nil {
		return nil, err
	}
	regions, err := s.measure()
	slices.SortFunc(regions, func(a, b Region) int {
		return cmp.Or(cmp.Compare(b.Volume, a.Volume), cmp.Compare(a.Pattern, b.Pattern))
	})
	return regions, err
}

type survey struct {
	Search
	model     Model
	chains    []*chain // in the order of discovery
	byPattern map[int]*chain
}

// classify returns the chain of each point's pattern, and starts one for a new pattern.
func (s *survey) classify(points [][]float64) ([]*chain, error) {
	patterns := make([]int, len(points))
	if err := s.model(points, patterns); err != nil {
		return nil, err
	}
	owners := make([]*chain, len(points))
	for i, pattern := range patterns {
		if s.byPattern[pattern] == nil {
			if len(s.chains) == MaxPatterns {
				return nil, fmt.Errorf("the model shows more than %d patterns", MaxPatterns)
			}
			c := newChain(pattern, points[i], rng.Stream(s.Seed, fmt.Sprint("psp chain ", pattern)))
			s.chains, s.byPattern[pattern] = append(s.chains, c), c
		}
		owners[i] = s.byPattern[pattern]
	}
	return owners, nil
}

// scout spreads points over the whole cube, so that chains start in all the larger pieces of their regions.
func (s *survey) scout() error {
	points := lattice(s.scouts(), s.Dimensions, rng.Stream(s.Seed, "psp scouts"))
	owners, err := s.classify(points)
	for i, c := range owners {
		c.adopt(points[i])
		c.scouted += 1 / float64(len(points))
	}
	return err
}

// walk moves all unfinished chains together, one batch for the model at each step.
func (s *survey) walk() error {
	for {
		var moving []*chain
		var proposals [][]float64
		for _, c := range s.chains {
			if c.steps() < s.Steps*s.Dimensions {
				moving, proposals = append(moving, c), append(proposals, c.propose()...)
			}
		}
		if moving == nil {
			return nil
		}
		owners, err := s.classify(proposals)
		if err != nil {
			return err
		}
		for i, owner := range owners {
			if c := moving[i/walkers]; owner == c {
				c.accept(i%walkers, proposals[i])
			} else {
				owner.adopt(proposals[i])
			}
		}
		for _, c := range moving {
			c.adapt()
		}
	}
}
