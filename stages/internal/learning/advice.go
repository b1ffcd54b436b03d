package learning

import (
	"fmt"

	"example.org/repro/pipeline/stage"
	"example.org/repro/simkernel/erp"
)

// Needed is how many of so many items must be right by nearest for a phase to count as learned:
// in proportion to 73 of 77 for the autoencoder and 75 of 77 for the meanings.
func Needed(phase erp.Phase, items int) int {
	of77 := 75
	if phase == erp.Early {
		of77 = 73
	}
	return (of77*items + 76) / 77
}

// advise says so when a phase did not learn, and what to try.
func (j Job) advise(env *stage.Env, curve []erp.Point) {
	items, last := len(j.Lessons.Names), curve[len(curve)-1]
	if last.Nearest >= Needed(j.Phase, items) {
		return
	}
	what, section, layer := "meanings", "train", erp.Hidden2
	if j.Phase == erp.Early {
		what, section, layer = "spellings", "pretrain", erp.Hidden1
	}
	wider := fmt.Sprintf("raise layers.%s (now %d)", layer, j.Config.Sizes.Of(layer))
	if j.Phase == erp.Late {
		wider += fmt.Sprintf(" or, for drawn meanings, lexicon.semantic_units (now %d)", j.Config.Sizes.Semantics)
	}
	advice := fmt.Sprintf("Learning had stalled: %s; or lower %s.rate (now %v)", wider, section, j.Schedule.Rate)
	if stillLearning(curve) {
		advice = fmt.Sprintf("It was not done learning: raise %s.epochs (now %d); or %s", section, last.Epoch, wider)
	}
	if j.Config.Envelope == erp.EnvelopePrinted {
		advice = "The envelope as printed leaves too little activation to learn with: try alpha.envelope = alpha"
	}
	env.Note("The network did not learn the %s: %d of %d are right, and %d are needed. %s.",
		what, last.Nearest, items, Needed(j.Phase, items), advice)
}

// stillLearning reports whether the mean loss of the curve's last quarter is at least 2% below that of the quarter
// before. Single points are too noisy to tell. A curve that is too short to judge counts as still learning.
func stillLearning(curve []erp.Point) bool {
	quarter := len(curve) / 4
	var before, last float64
	for i := len(curve) - quarter; i < len(curve); i++ {
		before += curve[i-quarter].Loss
		last += curve[i].Loss
	}
	return last <= .98*before
}
