// Package rng gives each use of randomness its own named stream of the seed,
// so that one new draw does not shift the others.
package rng

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
)

// Stream returns the generator that belongs to a seed and a name.
//
// Its integer methods (Uint64, IntN and their kin), Shuffle, Perm, Float32 and
// Float64 give the same bits on every platform. NormFloat64 and ExpFloat64 do
// not, because they call math.Exp and math.Log: keep them out of results.
func Stream(seed uint64, name string) *rand.Rand {
	sum := sha256.Sum256(append(binary.LittleEndian.AppendUint64(nil, seed), name...))
	return rand.New(rand.NewPCG(binary.LittleEndian.Uint64(sum[:8]), binary.LittleEndian.Uint64(sum[8:16])))
}

// Uniform draws a number between low and high, with the same bits on every platform.
func Uniform(r *rand.Rand, low, high float64) float64 {
	return low + float64((high-low)*r.Float64())
}
