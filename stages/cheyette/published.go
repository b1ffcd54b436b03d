package cheyette

import (
	"fmt"
	"math"
	"slices"

	"example.org/repro/results/claim"
	"example.org/repro/simkernel/sample"
	"example.org/repro/stages/cheyette/cheyrows"
)

const (
	paper       = "Cheyette & Plaut 2017"
	neighboursR = .18
)

// How far our mean may lie from a published number, as a share of it. The paper has one network, and no spread.
const (
	levelShare  = .25
	effectShare = .5  // for a difference, r and t
	fShare      = .75 // a quarter of F is half of t
)

// sideContrasts are reported in the paper, but are no claims of ours.
var sideContrasts = []contrast{
	{name: "unprimed, frequency", levels: byFrequency, of: between(after(cheyrows.Unprimed), rare), means: [2]float64{5.66, 4.70}, f: 59},
	{name: "unprimed, richness", levels: byRichness, of: between(after(cheyrows.Unprimed), rich), means: [2]float64{6.29, 4.07}, f: 313},
	{name: "shared features", levels: [2]string{"one", "two"}, of: within(cheyrows.OneShared, cheyrows.TwoShared), means: [2]float64{6.40, 6.29}, t: 1.76},
}

// figure5 is the wave of a word without a prime, from tick 5 on.
var figure5 = struct{ ticks, values []float64 }{[]float64{5, 6, 7, 8}, []float64{1.4, 7.1, 6.3, 5.0}}

// comparable reports whether the network learned a lexicon like the paper's. Its numbers say nothing about another.
func (f *facts) comparable() bool {
	return len(f.words) == 176 && f.learned() && !slices.ContainsFunc(f.words, func(w *word) bool { return w.Weight != 1 && w.Weight != 5 })
}

func publishedNumbers() []claim.Number[seed] {
	var numbers []claim.Number[seed]
	add := func(quantity string, published, share float64, fitted bool, ours func(*facts) float64) {
		numbers = append(numbers, claim.Number[seed]{
			Quantity: quantity, Source: paper, Published: published, Within: sample.SixDigits(share * published), Fitted: fitted,
			Ours: func(s seed) float64 {
				if !s[cheyrows.Fatigue].comparable() {
					return math.NaN()
				}
				return ours(s[cheyrows.Fatigue])
			},
		})
	}
	squared := func(e effect) float64 { return e.t * e.t }
	add("pairs right, %", 98.7, .02, true, (*facts).accuracy)
	for i, c := range slices.Concat(contrasts, sideContrasts) {
		seen := i < len(contrasts)+2 // when the recipe was chosen
		add(c.name+": "+c.levels[0], c.means[0], levelShare, seen, func(f *facts) float64 { return c.of(f).more })
		add(c.name+": "+c.levels[1], c.means[1], levelShare, seen, func(f *facts) float64 { return c.of(f).less })
		add(c.name+": difference", c.size(), effectShare, seen, func(f *facts) float64 { return c.of(f).size })
		switch {
		case c.topic == "repetition":
			add(c.name+": F", c.f, fShare, seen, repetitionF)
		case c.f > 0:
			add(c.name+": F", c.f, fShare, seen, func(f *facts) float64 { return squared(c.of(f)) })
		default:
			add(c.name+": t", c.t, effectShare, seen, func(f *facts) float64 { return c.of(f).t })
		}
	}
	add("frequency by richness: F", 3.66, fShare, false, func(f *facts) float64 { return squared(between(overall, richAndRare)(f)) })
	add("neighbours: r", neighboursR, effectShare, false, func(f *facts) float64 { return neighbourhood(f).size })
	add("neighbours: t", 2.4, effectShare, false, func(f *facts) float64 { return neighbourhood(f).t })
	add("median tick of the peak", 6, levelShare, true, (*facts).medianPeak)
	add("peaks in ticks 4 to 9, %", 100, .02, true, func(f *facts) float64 { return f.peaksUpTo(9) - f.peaksUpTo(3) })
	for i, tick := range figure5.ticks {
		add(fmt.Sprint("wave after a blank, tick ", tick), figure5.values[i], levelShare, true, func(f *facts) float64 { return f.restedWave(int16(tick)) })
		numbers[len(numbers)-1].Source += ", read off a figure"
	}
	return numbers
}

// peaksUpTo is a percentage of all pairs.
func (f *facts) peaksUpTo(tick int16) float64 {
	var pairs int32
	for _, p := range f.peaks {
		if p.Tick <= tick {
			pairs += p.Pairs
		}
	}
	return 100 * float64(pairs) / float64(f.pairs)
}

func (f *facts) medianPeak() float64 {
	for _, p := range f.peaks {
		if f.peaksUpTo(p.Tick) >= 50 {
			return float64(p.Tick)
		}
	}
	return math.NaN()
}

func (f *facts) restedWave(tick int16) float64 {
	for _, w := range f.waves {
		if w.Condition == cheyrows.AfterBlank && w.Targets == "all" && w.Tick == tick {
			return float64(w.Value)
		}
	}
	return math.NaN()
}
