package erp

import "math"

// A Goal lets training end early. Once it is met, or learning has stalled, half as many epochs again are made.
// The result is then the latest of the networks, checked on the way, that had the most examples right.
type Goal struct {
	Right      int // how many examples must be right by nearest
	MinUpdates int // and how many updates must have been made
}

const (
	checkEvery = 10   // epochs
	patience   = 5000 // updates
)

// A plan says when training is checked, and when it ends.
type plan struct {
	goal         *Goal // without one, only the last epoch is checked
	ending, last int   // the epochs at which the last stretch starts and ends
	updates      int

	record   Milestone // the most examples right so far, and the loss after its last fall of 2%
	recordAt int       // the updates until either was set
}

func newPlan(t Training) *plan {
	return &plan{goal: t.Goal, ending: t.Epochs * 2 / 3, last: t.Epochs, record: Milestone{Loss: math.Inf(1)}}
}

func (p *plan) checks(epoch int) bool {
	return epoch == p.last || p.goal != nil && epoch%checkEvery == 0
}

// left is 1 until the last stretch, and then the share of it that is left.
func (p *plan) left(epoch int) float64 { return min(1, float64(p.last-epoch)/float64(p.last-p.ending)) }

// ends takes a check, which may bring the end forward. Learning has stalled if the last record has stood for as many
// updates as it took to set, and some more.
func (p *plan) ends(now Milestone) bool {
	if now.Loss < .98*p.record.Loss {
		p.record.Loss, p.recordAt = now.Loss, p.updates
	}
	if now.Nearest > p.record.Nearest {
		p.record.Nearest, p.recordAt = now.Nearest, p.updates
	}
	if now.Epoch < p.ending && p.updates >= p.goal.MinUpdates && (now.Nearest >= p.goal.Right || p.updates > 2*p.recordAt+patience) {
		p.ending, p.last = now.Epoch, now.Epoch+now.Epoch/2
	}
	return now.Epoch == p.last
}
