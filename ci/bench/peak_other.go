//go:build !amd64

package main

import (
	"math"

	"example.org/repro/simkernel/isa"
)

func peak(isa.Backend) float64 { return math.NaN() }
