package psp

import (
	"math/rand/v2"
	"slices"

	"example.org/repro/simkernel/fmath"
)

const (
	// walkers is how many points a chain moves at once. It is a whole number of vectors on every CPU.
	walkers = 16

	firstStep  = 0.1 // standard deviation of the first proposals
	acceptance = 0.25
	refitEvery = 5 // steps
)

// A chain explores the region of one pattern by the Metropolis rule for a uniform density: a walker moves if its
// proposal lies in the region. Proposals adapt to the region's size and shape.
type chain struct {
	pattern int
	random  *rand.Rand
	scouted float64 // the fraction of the scouts that showed the pattern

	at      [walkers][]float64
	adopted int         // walkers that started from a sighting of their own
	visited [][]float64 // the walkers after each step

	shape            gaussian
	scale            float64 // of proposals, relative to shape
	trials, accepted int     // in the current step
}

func newChain(pattern int, start []float64, random *rand.Rand) *chain {
	c := &chain{pattern: pattern, random: random, shape: standardGaussian(start), scale: firstStep}
	for i := range c.at {
		c.at[i] = start
	}
	return c
}

func (c *chain) steps() int { return len(c.visited) / walkers }

// adopt gives a walker to a point that was found from outside, which may lie in another piece of the region.
func (c *chain) adopt(point []float64) {
	if c.adopted < walkers {
		c.at[c.adopted] = point
		c.adopted++
	}
}

// propose returns a point of the cube for each walker. One outside it is a rejection that needs no model.
func (c *chain) propose() [][]float64 {
	proposals := make([][]float64, walkers)
	for i, from := range c.at {
		for scale := c.scale; proposals[i] == nil; scale *= 0.99 { // shrinking, so that a corner cannot trap it
			if point := c.shape.draw(from, scale, c.random); inCube(point) {
				proposals[i] = point
			}
			c.trials++
		}
	}
	return proposals
}

func (c *chain) accept(walker int, point []float64) {
	c.at[walker] = point
	c.accepted++
}

// adapt ends a step.
func (c *chain) adapt() {
	c.visited = append(c.visited, c.at[:]...)
	c.scale *= fmath.Exp(3 * (float64(c.accepted)/float64(c.trials) - acceptance))
	c.trials, c.accepted = 0, 0
	if c.steps()%refitEvery == 0 {
		// Proposals take the new shape and keep their volume.
		shape := c.fit()
		c.scale *= fmath.Exp((c.shape.logVolume - shape.logVolume) / float64(len(shape.mean)))
		c.shape = shape
	}
}

// settled is the later half of the chain, which has forgotten more of its start.
func (c *chain) settled() [][]float64 { return c.visited[c.steps()/2*walkers:] }

// fit describes the region as far as it is known. A little of the proposals' shape keeps it from being flat.
func (c *chain) fit() gaussian { return fitGaussian(c.settled(), c.shape, c.scale/4) }

func (c *chain) example() []float64 {
	best := c.at[0]
	if c.steps() > 0 {
		shape := c.fit()
		for _, point := range c.settled() {
			if shape.distance(point) < shape.distance(best) {
				best = point
			}
		}
	}
	return slices.Clone(best)
}

func inCube(point []float64) bool { return slices.Min(point) >= 0 && slices.Max(point) <= 1 }
