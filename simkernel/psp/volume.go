package psp

import (
	"math"
	"math/rand/v2"
	"slices"

	"example.org/repro/simkernel/rng"
)

const (
	// replicates is the number of independent estimates whose spread gives the error.
	replicates = 16
	tQuantile  = 2.131 // Student's t at 97.5% with replicates - 1 degrees of freedom

	// rare is the share of the scouts below which a region gets draws of its own.
	rare = 0.1
)

// A design says where one replicate draws: evenly over the cube, and from two Gaussians round each rare region.
// The wider one reaches what the chain missed.
type design struct {
	even    int
	focused int // draws per Gaussian
	foci    []gaussian
	scales  [2]float64
}

func (s *survey) design() design {
	d := design{even: max(s.Draws/replicates, 2), scales: [2]float64{1.1, 1.1 + 2/math.Sqrt(float64(s.Dimensions))}}
	for _, c := range s.chains {
		if c.scouted < rare && c.steps() > 0 {
			d.foci = append(d.foci, c.fit())
		}
	}
	if d.foci != nil {
		d.even /= 2
		d.focused = max(d.even/(len(d.foci)*len(d.scales)), 1)
	}
	return d
}

// draw returns one replicate's points, less those outside the cube, which belong to no region.
func (d design) draw(dimensions int, random *rand.Rand) [][]float64 {
	points := lattice(d.even, dimensions, random)
	for _, focus := range d.foci {
		for _, scale := range d.scales {
			for range d.focused {
				if point := focus.draw(focus.mean, scale, random); inCube(point) {
					points = append(points, point)
				}
			}
		}
	}
	return points
}

// weight is the volume that a draw stands for: one over the expected number of draws per unit volume there
// (the balance heuristic of Veach & Guibas 1995). The even draws keep it bounded everywhere.
func (d design) weight(point []float64) float64 {
	intensity := float64(d.even)
	for _, focus := range d.foci {
		distance := focus.distance(point)
		for _, scale := range d.scales {
			intensity += float64(float64(d.focused) * focus.density(distance, scale))
		}
	}
	return 1 / intensity
}

// A tally collects the evidence on one region's volume.
type tally struct {
	estimates [replicates]float64
	hits      int
	heaviest  float64 // the largest weight at any known point of the region
}

func (s *survey) measure() ([]Region, error) {
	d, random := s.design(), rng.Stream(s.Seed, "psp volumes")
	tallies := map[*chain]tally{}
	var cube [replicates]float64
	for replicate := range replicates {
		points := d.draw(s.Dimensions, random)
		owners, err := s.classify(points)
		if err != nil {
			return nil, err
		}
		for i, c := range owners {
			t, weight := tallies[c], d.weight(points[i])
			t.estimates[replicate] += weight
			cube[replicate] += weight
			t.hits++
			t.heaviest = max(t.heaviest, weight)
			tallies[c] = t
		}
	}
	var regions []Region
	for _, c := range s.chains {
		t := tallies[c]
		for _, point := range append(c.at[:], c.settled()...) {
			t.heaviest = max(t.heaviest, d.weight(point))
		}
		volume, low, high := t.interval(cube)
		regions = append(regions, Region{c.pattern, c.example(), volume, low, high, t.hits})
	}
	return regions, nil
}

// interval gives the region's share of the same draws' estimates of the whole cube, so that shares sum to 1.
// It is Student's interval for that ratio, widened by one more hit of the heaviest weight (after Fay & Feuer 1997):
// the spread alone would be too small just when the draws missed a thinly sampled part of the region.
func (t tally) interval(cube [replicates]float64) (volume, low, high float64) {
	var part, whole, squares float64
	for i, estimate := range t.estimates {
		part, whole = part+estimate, whole+cube[i]
	}
	volume = part / whole
	for i, estimate := range t.estimates {
		residual := estimate - float64(volume*cube[i])
		squares += float64(residual * residual)
	}
	margin := tQuantile * math.Sqrt(squares*replicates/(replicates-1)+float64(t.heaviest*t.heaviest)) / whole
	return volume, max(volume-margin, 0), min(volume+margin+t.heaviest/whole, 1)
}

// lattice returns n points that are each uniform in the cube, and together more even than independent ones:
// the multiples of (√2, √3, √5, …) modulo 1, under one random shift.
func lattice(n, dimensions int, random *rand.Rand) [][]float64 {
	points := make([][]float64, n)
	for i := range points {
		points[i] = make([]float64, dimensions)
	}
	for axis, prime := range primes(dimensions) {
		stride, shift := math.Sqrt(float64(prime)), float64(random.Float64())
		for i, point := range points {
			_, point[axis] = math.Modf(shift + float64(float64(i)*stride))
		}
	}
	return points
}

func primes(count int) []int {
	var found []int
	for n := 2; len(found) < count; n++ {
		if !slices.ContainsFunc(found, func(p int) bool { return n%p == 0 }) {
			found = append(found, n)
		}
	}
	return found
}
