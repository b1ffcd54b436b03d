package probe_test

import (
	"math"
	"slices"
	"testing"

	"example.org/repro/simkernel/probe"
)

func TestLargerLesionsTakeInSmallerOnes(t *testing.T) {
	lost := func(seed uint64, share float64, site string) []int {
		return (&probe.Probe{Seed: seed, Lesion: share, LesionSite: "hidden"}).Lost(site, 50)
	}
	few, many := lost(1, .1, "hidden"), lost(1, .5, "hidden")
	if len(few) != 5 || len(many) != 25 || !slices.Equal(few, many[:5]) || slices.Equal(few, lost(2, .1, "hidden")) || lost(1, .5, "other") != nil {
		t.Errorf("got %v and %v", few, many)
	}
}

func TestNoiseHasItsSpreadAndBelongsToTheTrial(t *testing.T) {
	const units = 100_000
	p, rows := probe.Probe{Seed: 1, Noise: .5}, make([]float32, units*probe.Lanes)
	p.Start(0, "a")
	p.Start(5, "a")
	p.Start(6, "b")
	p.AddNoise(rows)
	var sum, squares, products float64
	for unit := range slices.Chunk(rows, probe.Lanes) {
		if unit[0] != unit[5] || unit[1] != 0 {
			t.Fatalf("got %v", unit)
		}
		sum, squares, products = sum+float64(unit[0]), squares+float64(unit[0]*unit[0]), products+float64(unit[0]*unit[6])
	}
	if math.Abs(sum/units) > .005 || math.Abs(math.Sqrt(squares/units)-.5) > .005 || math.Abs(products/squares) > .01 {
		t.Errorf("mean %v, SD %v, correlation of two trials %v", sum/units, math.Sqrt(squares/units), products/squares)
	}
}
