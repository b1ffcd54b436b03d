package main

import (
	"math"
	"time"

	"example.org/repro/simkernel/isa"
)

// Each pass of these is 32 vector multiplies and 32 vector adds, enough for the loop itself not to count. None waits
// for another.
func spinAVX2(passes int)
func spinAVX512(passes int)

// peak is the FLOP rate of one core on a kernel's instructions, or NaN. It is the best of many bursts, each short
// enough to have the core to itself.
func peak(kernel isa.Backend) float64 {
	spin, lanes := spinAVX2, 8
	if kernel == isa.AVX512 {
		spin, lanes = spinAVX512, 16
	} else if kernel != isa.AVX2 {
		return math.NaN()
	}
	const passes = 100_000
	best := math.Inf(1)
	for range 200 {
		start := time.Now()
		spin(passes)
		best = min(best, time.Since(start).Seconds())
	}
	return float64(64*lanes*passes) / best
}
