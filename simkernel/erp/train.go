package erp

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// An Example is an item to learn.
type Example struct {
	Input   []float32 // one value per input unit; 0 or 1 in the early phase, where it is also the target
	Meaning []float32 // 0 or 1 for each semantic unit; not read in the early phase
	Weight  float32   // multiplies the item's loss, as for word frequency; must be above 0, and is 1 in the paper
}

func (e Example) target(p Phase) []float32 {
	if p == Early {
		return e.Input
	}
	return e.Meaning
}

// DeltaBarDelta adapts r, each weight's own multiplier of the learning rate, which starts at 1.
type DeltaBarDelta struct {
	Increment float64 // added to r while the weight keeps its direction
	Decay     float64 // multiplies r otherwise
	Min, Max  float64 // the limits of r
}

// Training describes how a phase is trained and scored.
type Training struct {
	Epochs int   // passes over the examples
	Goal   *Goal // if not nil, training can end sooner
	Steps  int   // the length of a trial
	Scored int   // how many of its last steps count in the loss and the accuracy

	Rate          float64                // the learning rate of w and e
	BiasRate      float64                // the learning rate of the biases
	RateScale     map[Projection]float64 // multiplies a projection's rate; 1 where absent
	DeltaBarDelta DeltaBarDelta
	Adam          *Adam // if not nil, takes the place of delta-bar-delta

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
		DeltaBarDelta: DeltaBarDelta{Increment: .1, Decay: .75, Min: 1e-6, Max: 7},
		WeightFloor:   .0001, BiasCeiling: -1.9, ErrorFloor: 1e-7,
		StrictThreshold: .5, CurveEvery: 100,
	}
	if p == Early {
		t.Epochs = 20000
	}
	return t
}

// A Milestone is one sample of a learning curve.
type Milestone struct {
	Epoch           int     // how many epochs have passed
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
	Weights  Weights     // all that were passed in, with the phase's own trained
	Curve    []Milestone // at epoch 0, every CurveEvery epochs, each check of a goal, and the epoch of the weights
	Outcomes []Outcome   // of each example, under the final weights
}

// Train trains one phase, starting from w. The late phase needs the early weights in w too, and leaves them as they are.
// It stops with the context's error, or with one that names the epoch when a value is no longer finite.
func Train(ctx context.Context, phase Phase, c Config, w Weights, examples []Example, t Training) (Trained, error) {
	if err := checkNetwork(c, w, phase); err != nil {
		return Trained{}, err
	}
	if err := errors.Join(t.check(), checkExamples(phase, c.Sizes, examples)); err != nil {
		return Trained{}, err
	}
	parameters := newParameters(phase, w, t)
	batch := newBatch(phase, c, parameters, examples, t)
	scorer := newScorer(batch, phase, examples, t)
	plan, trainEpoch := newPlan(t), func(float64) (updates int) {
		batch.addGradient(batch.blocks)
		parameters.update()
		return 1
	}
	if t.Adam != nil {
		trainEpoch = newAdam(parameters, batch, t).epoch
	}
	var best Trained
	var mostRight int
	var curve []Milestone
	for epoch := 0; ; epoch++ {
		if checked := plan.checks(epoch); checked || epoch == 0 || t.CurveEvery > 0 && epoch%t.CurveEvery == 0 {
			point, outcomes := scorer.score(epoch)
			if !finite(point.Loss) {
				return Trained{}, fmt.Errorf("the loss is not finite at epoch %d", epoch)
			}
			curve = append(curve, point)
			if checked && point.Nearest >= mostRight {
				best, mostRight = Trained{parameters.weights.clone(), curve, outcomes}, point.Nearest
			}
			if checked && plan.ends(point) {
				return best, nil
			}
		}
		if err := ctx.Err(); err != nil {
			return Trained{}, err
		}
		plan.updates += trainEpoch(plan.left(epoch))
		if !parameters.finite() {
			return Trained{}, fmt.Errorf("a weight is not finite after epoch %d; a lower learning rate may help", epoch+1)
		}
		if t.Progress != nil {
			t.Progress(epoch + 1)
		}
	}
}

func (t Training) check() error {
	return errors.Join(
		require(t.Epochs >= 0, "the number of epochs is %d, and cannot be negative", t.Epochs),
		require(1 <= t.Scored && t.Scored <= t.Steps, "%d steps are scored, but a trial has 1 to %d to score", t.Scored, t.Steps),
		require(float32(t.ErrorFloor) > 0, "the floor of a (1 - a) is %v, and must be above 0", t.ErrorFloor),
		require(t.Adam == nil || t.Adam.Batch > 0, "a mini-batch needs at least 1 example"),
	)
}

func checkExamples(phase Phase, sizes Sizes, examples []Example) error {
	targets := sizes.Of(phase.layers()[targetLayer].name)
	for i, e := range examples {
		switch target := e.target(phase); {
		case len(e.Input) != sizes.Input:
			return fmt.Errorf("example %d has %d inputs, but the network has %d", i+1, len(e.Input), sizes.Input)
		case len(target) != targets:
			return fmt.Errorf("example %d has %d targets, but the network has %d", i+1, len(target), targets)
		case slices.ContainsFunc(target, func(y float32) bool { return y != 0 && y != 1 }):
			return fmt.Errorf("example %d has a target other than 0 or 1", i+1)
		case e.Weight <= 0 || !finite(float64(e.Weight)):
			return fmt.Errorf("example %d has weight %v, which must be above 0", i+1, e.Weight)
		}
	}
	return require(len(examples) > 0, "there are no examples to learn")
}
