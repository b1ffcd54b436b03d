package pairs

import (
	"example.org/repro/simkernel/sample"
	"example.org/repro/stages/n400/internal/trial"
	"example.org/repro/stages/n400/n400rows"
)

// results is the simulated ERP of each pair of a design.
type results struct {
	design
	layout trial.Layout
	serp   [][]float32
}

// waveRows gives each target's wave in each condition, and their mean over each type.
func (r results) waveRows() (points []n400rows.SERPSample, means []n400rows.WaveSample) {
	points = make([]n400rows.SERPSample, 0, len(r.items)*len(n400rows.Conditions)*r.layout.Timing().Steps())
	for _, g := range r.groups {
		for _, condition := range g.conditions() {
			waves := make([][]float32, len(g.starts))
			for i, start := range g.starts {
				from, to := g.trials(start, condition)
				waves[i] = trial.MeanWave(r.serp[from:to])
				row := n400rows.SERPSample{Replicate: r.replicate, Item: r.items[r.pairs[start].Target].Item, Type: g.typ, Condition: condition}
				for _, row.Value = range waves[i] {
					row.Step++
					points = append(points, row)
				}
			}
			for i, value := range trial.MeanWave(waves) {
				means = append(means, n400rows.WaveSample{
					Replicate: r.replicate, Type: g.typ, Condition: condition, Moment: r.layout.Moment(i + 1), Value: value,
				})
			}
		}
	}
	return points, means
}

func (r results) blankRows(wave []float32) []n400rows.BlankSample {
	rows := make([]n400rows.BlankSample, len(wave))
	for i, value := range wave {
		rows[i] = n400rows.BlankSample{Replicate: r.replicate, Step: int16(i + 1), Value: value}
	}
	return rows
}

func (r results) firstItemRows(right []bool) []n400rows.FirstItem {
	rows := make([]n400rows.FirstItem, 0, len(r.items))
	for _, g := range r.groups {
		for _, start := range g.starts {
			i := r.pairs[start].Prime
			rows = append(rows, n400rows.FirstItem{
				Replicate: r.replicate, Item: r.items[i].Item, Type: g.typ, Neighbours: r.items[i].Neighbours,
				Amplitudes: r.layout.Measure(r.serp[start], trial.Prime), Right: right[i],
			})
		}
	}
	return rows
}

// trialRows has a row for each pair, in their order.
func (r results) trialRows() []n400rows.Trial {
	rows := make([]n400rows.Trial, len(r.pairs))
	for i, pair := range r.pairs {
		condition, target := n400rows.Unrelated, r.items[pair.Target]
		if pair.Prime == pair.Target {
			condition = n400rows.Repeated
		}
		rows[i] = n400rows.Trial{
			Replicate: r.replicate, Item: target.Item, Prime: r.items[pair.Prime].Item, Type: target.Type, Condition: condition,
			Amplitudes: r.layout.Measure(r.serp[i], trial.Target),
		}
	}
	return rows
}

func (r results) reductionRows(trials []n400rows.Trial) []n400rows.Reduction {
	var rows []n400rows.Reduction
	for _, g := range r.groups {
		if g.primes == 0 {
			continue
		}
		for _, measure := range r.layout.Measures() {
			rows = append(rows, r.reduction(g, measure, trials))
		}
	}
	return rows
}

func (r results) reduction(g group, measure n400rows.Measure, trials []n400rows.Trial) n400rows.Reduction {
	var first, repeated, unrelated, difference sample.Sample
	for _, start := range g.starts {
		var primed sample.Sample
		from, to := g.trials(start, n400rows.Unrelated)
		for i := from; i < to; i++ {
			primed.Add(float64(trials[i].By(measure)))
		}
		again := float64(trials[start].By(measure))
		first.Add(float64(r.layout.Measure(r.serp[start], trial.Prime).By(measure)))
		repeated.Add(again)
		unrelated.Add(primed.Mean)
		difference.Add(primed.Mean - again)
	}
	row := n400rows.Reduction{
		Replicate: r.replicate, Type: g.typ, Measure: measure, Items: int32(len(g.starts)),
		First: float32(first.Mean), Repeated: float32(repeated.Mean), Unrelated: float32(unrelated.Mean), T: float32(difference.T()),
	}
	if unrelated.Mean > 0 {
		row.Percent = float32(100 * (1 - repeated.Mean/unrelated.Mean))
	}
	return row
}
