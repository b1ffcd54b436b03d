package n400

import (
	"math"
	"slices"

	"example.org/repro/results/claim"
	"example.org/repro/simkernel/sample"
	"example.org/repro/stages/n400/n400rows"
)

const (
	plaut2011     = "Laszlo & Plaut 2011"
	plaut2012     = "Laszlo & Plaut 2012, read off a figure"
	armstrong2013 = "Laszlo & Armstrong 2013"
)

// publishedWaves are those of the network without the envelope, read by eye to about 0.01.
var publishedWaves = map[n400rows.Type]wave{
	n400rows.Word:       {peakStep: 6, peak: .42, end: .125},
	n400rows.Pseudoword: {peakStep: 6, peak: .35, end: .057},
	n400rows.Acronym:    {peakStep: 6, peak: .22, end: .081},
	n400rows.Illegal:    {peakStep: 6, peak: .22, end: .016},
}

// publishedItems is the size of the authors' lexicon. Their numbers say nothing about another.
const publishedItems = 441

func (all reductions) ofPublishedLexicon() bool {
	items := map[n400rows.Type]int32{}
	for _, r := range all {
		items[r.Type] = r.Items
	}
	total := items[n400rows.Word] + items[n400rows.Acronym] + items[n400rows.Pseudoword] + items[n400rows.Illegal]
	return total == publishedItems && len(items) == len(n400rows.Types)
}

// of measures one of a seed's networks, if it learned the authors' lexicon.
func of(network n400rows.Network, measure func(*facts) float64) func(pair) float64 {
	return func(s pair) float64 {
		f := s.alpha
		if network == n400rows.Control {
			f = s.control
		}
		if !f.learned() || !f.reductions.ofPublishedLexicon() {
			return math.NaN()
		}
		return measure(f)
	}
}

func publishedNumbers() []claim.Number[pair] {
	var peaks, ends []claim.Number[pair]
	for _, kind := range n400rows.Types {
		peaks = append(peaks, claim.Number[pair]{
			Quantity: "control: peak for the type " + string(kind), Source: plaut2012, Published: publishedWaves[kind].peak, Within: .12, Fitted: true,
			Ours: of(n400rows.Control, func(f *facts) float64 { return describe(f.firstWaves[kind]).peak }),
		})
		ends = append(ends, claim.Number[pair]{
			Quantity: "control: last step for the type " + string(kind), Source: plaut2012, Published: publishedWaves[kind].end, Within: .03, Fitted: true,
			Ours: of(n400rows.Control, func(f *facts) float64 { return describe(f.firstWaves[kind]).end }),
		})
	}
	return slices.Concat(peaks, ends, []claim.Number[pair]{{
		Quantity: "control: step of the peak", Source: plaut2012, Published: float64(publishedWaves[n400rows.Word].peakStep), Within: 1, Fitted: true,
		Ours: of(n400rows.Control, func(f *facts) float64 { return float64(f.wave.peakStep) }),
	}, {
		Quantity: "control: r of activity with neighbours", Source: plaut2011, Published: .34, Within: .1, Fitted: true,
		Ours: of(n400rows.Control, func(f *facts) float64 { return f.byNeighbours[allItems].R() }),
	}, {
		Quantity: "control: items right, nonwords included, %", Source: plaut2011, Published: 85, Within: 5,
		Ours: of(n400rows.Control, func(f *facts) float64 { return meanOf(f.right) }),
	}, {
		Quantity: "control: repetition effect without a rest, %", Source: armstrong2013, Published: 0, Within: .01,
		Ours: of(n400rows.Control, func(f *facts) float64 {
			var effect sample.Sample
			for _, r := range f.reductions.by(n400rows.HalfMaximum) {
				effect.Add(float64(r.Percent))
			}
			return meanOf(effect)
		}),
	}, {
		Quantity: "alpha: least activity between two items", Source: armstrong2013 + ", “near 0”", Published: 0, Within: .05,
		Ours: of(n400rows.Alpha, func(f *facts) float64 { return f.between }),
	}})
}

// meanOf is NaN for an empty sample.
func meanOf(s sample.Sample) float64 {
	mean, _, _ := s.Interval()
	return mean
}
