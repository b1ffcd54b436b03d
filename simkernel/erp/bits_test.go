package erp

import (
	"crypto/sha256"
	"fmt"
	"math"
	"testing"

	"example.org/repro/simkernel/isa/isatest"
)

// The digest is no reference value: it shows that every back end, CPU and compiler setting computes the same bits.
// It may change only together with the golden files.
func TestSameBitsEverywhere(t *testing.T) {
	o := loadOracle(t)
	isatest.Each(t, func(t *testing.T) {
		digest := sha256.New()
		run := func(c Config, w Weights, examples []Example) {
			for _, phase := range []Phase{Early, Late} {
				training := DefaultTraining(phase)
				training.Epochs, training.CurveEvery = 12, 5
				trained := must(Train(t.Context(), phase, c, w, examples, training))
				w = trained.Weights
				fmt.Fprintln(digest, trained) // maps print in the order of their keys, and floats in full
			}
			inputs, pairs := randomPairs(c.Sizes)
			fmt.Fprintln(digest, must(RunPairs(t.Context(), c, w, inputs, pairs, DefaultTiming(), nil)))
		}
		run(DefaultConfig(), startingWeights(DefaultConfig().Sizes), o.examples[:20])
		run(DefaultConfig(), o.weights, o.examples[:35])
		for _, envelope := range envelopes {
			c, w := lively(Sizes{7, 13, 43, 19, 8}, envelope)
			run(c, w, weightedExamples(c.Sizes, 17))
		}
		if got, want := fmt.Sprintf("%x", digest.Sum(nil)[:12]), "daa1888633305a227c811b3b"; got != want {
			t.Errorf("the digest is %s, want %s", got, want)
		}
	})
}

// This network is cut into panels, and its blocks pass together: eight, and then the ninth.
// The digest is that of whole matrices and one block at a time.
func TestLargeNetworksKeepTheOrderOfSums(t *testing.T) {
	c, w := lively(Sizes{53, 61, 310, 260, 70}, EnvelopeAlpha)
	examples := weightedExamples(c.Sizes, 130)
	isatest.Each(t, func(t *testing.T) {
		digest := sha256.New()
		for _, phase := range []Phase{Early, Late} {
			for _, steps := range []int{2, 4, 7} {
				training := DefaultTraining(phase)
				training.Epochs, training.Steps, training.Scored = 2, steps, 2
				fmt.Fprintln(digest, must(Train(t.Context(), phase, c, w, examples, training)))
			}
		}
		if got, want := fmt.Sprintf("%x", digest.Sum(nil)[:12]), "fc9c056319148bcef6087e53"; got != want {
			t.Errorf("the digest is %s, want %s", got, want)
		}
	})
}

func TestSigmoidIsAccurateOverItsWholeRange(t *testing.T) {
	const units = 1000
	c := DefaultConfig()
	c.Sizes.Cleanup, c.Envelope, c.Clamp = units, EnvelopeNone, MaxClamp
	isatest.Each(t, func(t *testing.T) {
		w := Weights{{Bias, Cleanup}: NewMatrix(c.Sizes, Projection{Bias, Cleanup})}
		l := newLayer(c, Dynamics{Integration: 1, Alpha: c.Late.Alpha}, wiring{name: Cleanup}, w, 1)
		for i := range l.net {
			l.net[i] = float32(i-len(l.net)/2) / 90
		}
		l.advance(1)
		for i, x := range widen(l.net) {
			want := 1 / (1 + math.Exp(-min(max(x, -MaxClamp), MaxClamp)))
			// Rounding x log₂e costs as much as a last-bit change in x itself.
			near(t, float64(l.output.at(1)[i])/want, 1, 2.5e-7+1e-7*max(-x, 0), "at", x)
		}
	})
}
