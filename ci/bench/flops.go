package main

// A shape is what the cost of an epoch depends on.
type shape struct{ items, input, hidden1, hidden2, semantics, cleanup int }

var defaultShape = shape{items: 77, input: 15, hidden1: 20, hidden2: 50, semantics: 50, cleanup: 30}

const steps = 16

// flops counts the multiplies and adds in a schedule's matrix products, and nothing else. Nominal is every step of
// every item, as the equations have it. Needed leaves out the steps that are the same for all items, as the input has
// not reached them, and those that no longer reach the loss.
func (s shape) flops(epochs schedule) (nominal, needed float64) {
	for _, link := range []struct {
		weights, epochs int
		products        int // forward and the gradient, and backward if the sender learns
		steps, needless int
	}{
		{s.input * s.hidden1, epochs.pretrain, 2, 1, 0}, // the input is held, so one step serves all
		{s.hidden1 * s.input, epochs.pretrain, 3, steps, 1},
		{s.hidden1 * s.hidden2, epochs.train, 2, steps, 2},
		{s.hidden2 * s.semantics, epochs.train, 3, steps, 2},
		{s.semantics * s.cleanup, epochs.train, 3, steps, 4},
		{s.cleanup * s.semantics, epochs.train, 3, steps, 4},
	} {
		perStep := 2 * float64(link.weights*link.products) * float64(s.items) * float64(link.epochs)
		nominal += perStep * float64(link.steps)
		needed += perStep * float64(link.steps-link.needless)
	}
	return nominal, needed
}
