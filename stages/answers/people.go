package answers

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"example.org/repro/pipeline/table"
	"example.org/repro/results/answer"
	"example.org/repro/simkernel/rng"
	"example.org/repro/simkernel/sample"
)

// comparePeople returns the names of the covariates that could be chosen.
func (a analysis) comparePeople(contrasts []contrast, chosen []string) (covariates []string) {
	byTrial := make([]sample.Sample, len(a.Trials))
	type cell struct{ condition, participant int32 }
	cells := map[cell]sample.Sample{}
	for _, r := range a.Responses {
		byTrial[r.Trial].Add(r.Value)
		at := cell{a.Trials[r.Trial].Condition, r.Participant}
		sum := cells[at]
		sum.Add(r.Value)
		cells[at] = sum
	}
	human := make([]float64, len(a.Trials))
	for i, s := range byTrial {
		if human[i] = s.Mean; s.N == 0 {
			human[i] = math.NaN()
		}
	}
	participants := units{name: "participants"}
	for _, at := range slices.SortedFunc(maps.Keys(cells), func(x, y cell) int { return int(cmp.Or(x.condition-y.condition, x.participant-y.participant)) }) {
		participants.observations = append(participants.observations, sample.Observation{Condition: at.condition, Unit: at.participant, Count: 1, Value: cells[at].Mean})
	}
	people, ofPeople := a.evidenceOf(human, participants), a.measured(answer.People, answer.Human)
	a.contrast(ofPeople, people, contrasts, "")
	humanMeans := a.conditionMeans(ofPeople, people)

	names := make([]string, len(a.Trials))
	for i := range names {
		names[i] = a.Name(i)
	}
	for _, n := range a.Networks {
		var items []int
		for i, value := range n.Measures[0].Values {
			if !math.IsNaN(value) && !math.IsNaN(human[i]) {
				items = append(items, i)
			}
		}
		if len(items) == 0 {
			continue
		}
		a.items = slices.Grow(a.items, len(items))
		reliability, baseline := a.reliability(items), a.regress(items, chosen)
		for _, m := range n.Measures {
			of := a.measured(n.Name, m.Name)
			fit := correlate(of, "item", pick(m.Values, items), pick(human, items), n.Note)
			fit.Reliability, fit.Ceiling = sample.SixDigits(reliability), sample.SixDigits(math.Sqrt(max(reliability, 0)))
			baseline.add(&fit, m.Values, human)
			a.fits = append(a.fits, fit)
			a.compareConditions(of, a.conditionMeans(of, a.evidenceOf(m.Values, units{"seeds", m.bySeed})), humanMeans, n.Note)
		}
		for _, i := range items {
			a.items = append(a.items, answer.ItemMean{Measured: a.measured(n.Name, n.Measures[0].Name), Condition: a.Conditions[a.Trials[i].Condition].Name,
				Item: names[i], Value: n.Measures[0].Values[i], Human: human[i], Responses: int32(byTrial[i].N)})
		}
	}
	for _, c := range a.Covariates {
		covariates = append(covariates, c.Name)
	}
	return covariates
}

func pick(values []float64, items []int) []float64 {
	picked := make([]float64, len(items))
	for i, item := range items {
		picked[i] = values[item]
	}
	return picked
}

func correlate(of answer.Measured, by string, model, human []float64, note string) answer.Fit {
	none := math.NaN()
	fit := answer.Fit{Measured: of, By: by, N: int32(len(model)), Note: note,
		Reliability: none, Ceiling: none, Baseline: none, Added: none, Partial: none, PartialLow: none, PartialHigh: none}
	fit.R, fit.Low, fit.High = sample.NewBasis(len(model), nil).Correlate(model, human).Interval()
	return fit
}

// conditionMeans also returns them, with NaN for a condition without values.
func (a analysis) conditionMeans(of answer.Measured, from evidence) []float64 {
	means := make([]float64, len(a.Conditions))
	for i, c := range a.Conditions {
		weights := make([]float64, len(a.Conditions))
		weights[i] = 1
		e, basis := from.estimate(weights)
		row := answer.ConditionMean{Measured: of, Condition: c.Name, Basis: basis}
		row.Mean, row.Low, row.High = e.Interval()
		if means[i] = e.Value; !math.IsNaN(e.Value) {
			a.conditions = append(a.conditions, row)
		}
	}
	return means
}

func (a analysis) compareConditions(of answer.Measured, model, human []float64, note string) {
	var both []int
	for i := range model {
		if !math.IsNaN(model[i]) && !math.IsNaN(human[i]) {
			both = append(both, i)
		}
	}
	if len(both) >= 4 { // the fewest that give an interval
		a.fits = append(a.fits, correlate(of, "condition", pick(model, both), pick(human, both), note))
	}
}

// reliability is that of some items' means, or NaN if no split of the participants gives a correlation. One split is
// too noisy to use, and the splits are the same for every seed.
func (a analysis) reliability(items []int) float64 {
	const splits = 200
	var participants []int32
	for _, r := range a.Responses {
		participants = append(participants, r.Participant)
	}
	slices.Sort(participants)
	if participants = slices.Compact(participants); len(participants) < 2 {
		return math.NaN()
	}
	var correlations sample.Sample
	stream, half := rng.Stream(0, "halves"), make([]int, participants[len(participants)-1]+1)
	type total struct{ sum, n float64 }
	totals := make([][2]total, len(a.Trials))
	for range splits {
		for place, i := range stream.Perm(len(participants)) {
			half[participants[i]] = place % 2
		}
		clear(totals)
		for _, r := range a.Responses {
			t := &totals[r.Trial][half[r.Participant]]
			t.sum, t.n = t.sum+r.Value, t.n+1
		}
		var halves sample.Paired
		for _, i := range items {
			if t := totals[i]; t[0].n > 0 && t[1].n > 0 {
				halves.Add(t[0].sum/t[0].n, t[1].sum/t[1].n)
			}
		}
		if r := halves.R(); halves.X.N > 2 && !math.IsNaN(r) {
			correlations.Add(r)
		}
	}
	if correlations.N == 0 {
		return math.NaN()
	}
	return 2 * correlations.Mean / (1 + correlations.Mean)
}

// A regression is of the items that have all its covariates.
type regression struct {
	names []string
	items []int
	basis sample.Basis
}

// maxPredictors bounds the time that a regression takes, which grows with their square.
const maxPredictors = 200

func (a analysis) regress(items []int, chosen []string) regression {
	r := regression{items: items}
	var columns []*table.Column
	for _, c := range a.Covariates {
		lacks := func(item int) bool { return c.IsNull(item) || c.Type.IsNumber() && math.IsInf(c.Float(item), 0) }
		usual := c.Type.IsNumber() && 10*len(slices.DeleteFunc(slices.Clone(items), lacks)) >= 9*len(items)
		if slices.Contains(chosen, c.Name) || len(chosen) == 0 && usual {
			columns, r.names, r.items = append(columns, c), append(r.names, c.Name), slices.DeleteFunc(slices.Clone(r.items), lacks)
		}
	}
	var predictors [][]float64
	predict := func(value func(item int) float64) {
		if len(predictors) > maxPredictors {
			return
		}
		x := make([]float64, len(r.items))
		for i, item := range r.items {
			x[i] = value(item)
		}
		predictors = append(predictors, x)
	}
	for _, c := range columns {
		if c.Type.IsNumber() {
			predict(c.Float)
		}
		for _, label := range c.Labels() {
			predict(func(item int) float64 {
				if c.Label(item) == label {
					return 1
				}
				return 0
			})
		}
	}
	if len(predictors) > 0 && len(predictors) <= maxPredictors && len(r.items) > 0 {
		r.basis = sample.NewBasis(len(r.items), predictors)
	}
	return r
}

// add fills in what a model explains beyond the covariates.
func (r regression) add(fit *answer.Fit, model, human []float64) {
	fit.Covariates = strings.Join(r.names, ", ")
	if r.basis == nil {
		return
	}
	y := pick(human, r.items)
	partial, explained := r.basis.Correlate(pick(model, r.items), y), r.basis.Explained(y)
	fit.Complete, fit.Baseline, fit.Added = int32(len(y)), sample.SixDigits(explained), sample.SixDigits((1-explained)*partial.R*partial.R)
	fit.Partial, fit.PartialLow, fit.PartialHigh = partial.Interval()
}
