package sample

import "math"

// An Observation is the mean of Count values of one unit, such as a seed, a target or a person, in one condition.
type Observation struct {
	Condition, Unit, Count int32
	Value                  float64
}

// Pairing says how far the conditions of a contrast have the same units.
type Pairing int

// The pairings.
const (
	Unpaired Pairing = iota
	PartlyPaired
	FullyPaired
)

// Estimate is a weighted sum of the conditions' means. It is NaN if a condition has no observation, and SE and Degrees
// are NaN if one has a single unit.
type Estimate struct {
	Value, SE, Degrees float64
	Units              int
	Pairing            Pairing
}

// Contrast takes a weight for each condition, and observations that are sorted by condition.
//
// Units that occur in the same conditions form a group. A unit's influence is its weighted share of the residuals, the
// variance is summed over the groups, and the degrees of freedom are Satterthwaite's. With one group that is the paired
// t test, and with a group for each condition it is Welch's.
func Contrast(weights []float64, observations []Observation) Estimate {
	counts, means, units := make([]float64, len(weights)), make([]float64, len(weights)), 0
	for _, o := range observations {
		counts[o.Condition] += float64(o.Count)
		means[o.Condition] += float64(float64(o.Count) * o.Value)
		units = max(units, int(o.Unit)+1)
	}
	e, compared := Estimate{SE: math.NaN(), Degrees: math.NaN()}, 0
	for c, weight := range weights {
		if weight != 0 {
			means[c] /= counts[c]
			e.Value, compared = e.Value+float64(weight*means[c]), compared+1
		}
	}

	type step struct{ group, condition int32 }
	type group struct {
		Sample
		latest, conditions int32
	}
	groups, next := []group{{latest: -1}}, map[step]int32{}
	influence, groupOf, members := make([]float64, units), make([]int32, units), make([]int, len(weights))
	for _, o := range observations {
		if weights[o.Condition] == 0 {
			continue
		}
		influence[o.Unit] += weights[o.Condition] * float64(o.Count) * (o.Value - means[o.Condition]) / counts[o.Condition]
		if from := (step{groupOf[o.Unit], o.Condition}); groups[from.group].latest != o.Condition {
			if next[from] == 0 {
				next[from], groups = int32(len(groups)), append(groups, group{latest: o.Condition, conditions: groups[from.group].conditions + 1})
			}
			groupOf[o.Unit] = next[from]
			members[o.Condition]++
		}
	}
	for unit, g := range groupOf {
		groups[g].Add(influence[unit])
	}

	var variance, spread float64
	for _, g := range groups[1:] {
		if g.N == 0 {
			continue
		}
		share, degrees := float64(g.Mean*g.Mean), 1.0 // a lone unit is measured from its conditions' means
		if g.N > 1 {
			share, degrees = g.squares*float64(g.N)/float64(g.N-1), float64(g.N-1)
		}
		variance, spread, e.Units = variance+share, spread+share*share/degrees, e.Units+g.N
		switch {
		case int(g.conditions) == compared && g.N == units-groups[0].N:
			e.Pairing = FullyPaired
		case g.conditions > 1:
			e.Pairing = PartlyPaired
		}
	}
	for c, weight := range weights {
		if weight != 0 && members[c] < 2 {
			return e
		}
	}
	e.SE, e.Degrees = math.Sqrt(variance), float64(e.Units-1)
	if e.Pairing != FullyPaired && spread > 0 {
		e.Degrees = variance * variance / spread
	}
	return e
}

// Interval is the value with the ends of its 95% t interval, each to six digits.
func (e Estimate) Interval() (value, low, high float64) {
	margin := math.NaN()
	switch {
	case e.Degrees == math.Trunc(e.Degrees):
		margin = float64(CriticalT(.05, int(e.Degrees)) * e.SE)
	case e.Degrees > 0:
		margin = float64(quantile(.05, e.Degrees) * e.SE)
	}
	return SixDigits(e.Value), SixDigits(e.Value - margin), SixDigits(e.Value + margin)
}
