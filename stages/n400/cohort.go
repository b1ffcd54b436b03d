package n400

import (
	"iter"

	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/table"
	"example.org/repro/results/source"
	"example.org/repro/simkernel/erp"
	"example.org/repro/stages/answers"
	"example.org/repro/stages/n400/internal/learning"
	"example.org/repro/stages/n400/n400rows"
)

// accuracy counts the items, and those that are right by each criterion.
type accuracy struct{ items, nearest, strict int }

// lessons is what one network has learned.
type lessons struct{ spellings, meanings accuracy }

func (l lessons) learned() bool {
	return l.spellings.nearest >= learning.Needed(erp.Early, l.spellings.items) &&
		l.meanings.nearest >= learning.Needed(erp.Late, l.meanings.items)
}

// cohort is the networks of a run. One that did not learn has no N400 to speak of, and must not be averaged with others.
type cohort struct {
	from     *source.Tables
	networks map[n400rows.Replicate]lessons
	// learned and failed count the seeds.
	learned, failed map[n400rows.Network]int
}

// withCohort adds the tables that readCohort needs.
func withCohort(tables ...stage.Table) []stage.Table {
	return append(tables, n400rows.PretrainAccuracy, n400rows.TrainAccuracy)
}

func readCohort(from *source.Tables) cohort {
	c := cohort{from, map[n400rows.Replicate]lessons{}, map[n400rows.Network]int{}, map[n400rows.Network]int{}}
	spellings := countRight(from, n400rows.PretrainAccuracy)
	for of, meanings := range countRight(from, n400rows.TrainAccuracy) {
		c.networks[of] = lessons{spellings[of], meanings}
		if c.networks[of].learned() {
			c.learned[of.Network]++
		} else {
			c.failed[of.Network]++
		}
	}
	return c
}

func failedNetworks(from *source.Tables) (failed []answers.Trained) {
	for of, l := range readCohort(from).networks {
		if !l.learned() {
			failed = append(failed, answers.Trained{Seed: of.Seed, Network: string(of.Network)})
		}
	}
	return failed
}

func countRight(from *source.Tables, scores table.Of[n400rows.Score]) map[n400rows.Replicate]accuracy {
	counts := map[n400rows.Replicate]accuracy{}
	for score := range source.Rows(from, scores) {
		a := counts[score.Replicate]
		a.items++
		if score.Nearest {
			a.nearest++
		}
		if score.Strict {
			a.strict++
		}
		counts[score.Replicate] = a
	}
	return counts
}

// drawn yields the rows of the networks that learned. Where no seed did, it yields them all, as there is nothing to spoil.
func drawn[Row n400rows.OfNetwork](c cohort, t table.Of[Row]) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for row := range source.Rows(c.from, t) {
			of := row.Whose()
			if (c.learned[of.Network] == 0 || c.failed[of.Network] == 0 || c.networks[of].learned()) && !yield(row) {
				return
			}
		}
	}
}

// note ends the caption of a figure of drawn rows.
func (c cohort) note() (text string) {
	for _, network := range n400rows.Networks {
		if failed := c.failed[network]; failed > 0 {
			text += " The " + answers.LeftOut(string(network), c.learned[network], failed)
		}
	}
	return text
}
