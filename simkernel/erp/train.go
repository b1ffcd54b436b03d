package erp

import (
	"context"
	"errors"
)

// An Example is an item to learn.
type Example struct {
	Input   []float32 // one value per input unit; 0 or 1 in the early phase, where it is also the target
	Meaning []float32 // 0 or 1 for each semantic unit; not read in the early phase
	Weight  float32   // multiplies the item's loss, as for word frequency; must be above 0, and is 1 in the paper
}

// DeltaBarDelta adapts r, each weight's own multiplier of the learning rate, which starts at 1.
type DeltaBarDelta struct {
	Increment float64 // added to r while the weight keeps its direction
	Decay     float64 // multiplies r otherwise
	Min, Max  float64 // the limits of r
}

// Training describes how a phase is trained and scored.
type Training struct {
	Epochs int // each is one full batch and one update
	Steps  int // the length of a trial
	Scored int // how many of its last steps count in the loss and the accuracy

	Rate          float64                // the learning rate of w and e
	BiasRate      float64                // the learning rate of the biases
	RateScale     map[Projection]float64 // multiplies a projection's rate; 1 where absent
	DeltaBarDelta DeltaBarDelta

	WeightFloor float64 // w and e are held at or above this
	BiasCeiling float64 // biases are held at or below this
	ErrorFloor  float64 // the least a (1 - a) by which the loss's derivative divides

	StrictThreshold float64 // separates on from off in the strict accuracy
	CurveEvery      int     // epochs between points of the learning curve; 0 keeps only the first and last

	Progress func(epoch int) // if not nil, called after every epoch
}

// DefaultTraining returns the paper's training of a phase as we read it.
func DefaultTraining(p Phase) Training {
	t := Training{
		Epochs: 15000, Steps: 16, Scored: 4,
		Rate: .001, BiasRate: .001,
		DeltaBarDelta: DeltaBarDelta{Increment: .1, Decay: .9, Min: 1e-6, Max: 10},
		WeightFloor:   .0001, BiasCeiling: -3, ErrorFloor: 1e-7,
		StrictThreshold: .5, CurveEvery: 100,
	}
	if p == Early {
		t.Epochs = 20000
	}
	return t
}

// A Point is one sample of a learning curve.
type Point struct {
	Epoch           int     // how many updates have been made
	Loss            float64 // the cross-entropy, summed over items (each times its weight), units and scored steps
	Nearest, Strict int     // how many items are right by each measure
}

// An Outcome says how well one item is known, by its mean output over the scored steps.
type Outcome struct {
	Loss    float64 // its cross-entropy, not weighted
	Closest int     // the first example whose target has the highest cosine with the output
	Nearest bool    // that target equals the item's own
	Strict  bool    // every unit is on the right side of the threshold
}

// Trained is the result of training one phase.
type Trained struct {
	Weights  Weights   // all that were passed in, with the phase's own trained
	Curve    []Point   // at epoch 0, every CurveEvery epochs, and the last epoch
	Outcomes []Outcome // of each example, under the final weights
}

// Train trains one phase, starting from w. The late phase needs the early weights in w too, and leaves them as they are.
// It stops with the context's error, or with one that names the epoch when a value is no longer finite.
func Train(ctx context.Context, phase Phase, c Config, w Weights, examples []Example, t Training) (Trained, error) {
	return Trained{}, errors.ErrUnsupported
}
