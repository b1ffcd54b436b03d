package claims

import (
	"math"

	"example.org/repro/results/claimrows"
	"example.org/repro/stages/n400/n400rows"
)

// n400Claims lists the claims about the alpha network. The first is the condition for judging the others.
func n400Claims() []claim[seedFacts] {
	return []claim[seedFacts]{{
		"n400.learns", "The network learns the spellings and meanings of its words and acronyms.",
		"The output is nearest to the right target for at least 75 in 77 meanings (97.4%) and 73 in 77 spellings (94.8%).",
		learns,
	}, {
		"n400.wave", "An item evokes a wave of semantic activity that rises and falls like an N400.",
		"The mean wave of the types peaks in steps 8 to 11 and ends below 30% of its peak, and blank input stays below 0.05.",
		hasWave,
	}, {
		"n400.repetition", "Repeating an item reduces its N400.",
		"For each type, the reduction in the window is positive, with a paired t above 2.2.",
		repetition,
	}, {
		"n400.needs_alpha", "The repetition effect depends on the alpha envelope.",
		"For each type, the reduction over the whole item is larger than the control's, which is within ±15%.",
		needsAlpha,
	}, {
		"n400.frequency_domain", "Repetition moves semantic units to the lowest firing rates.",
		"For each type and number of bins, repetition raises the lowest bin's share in the window.",
		frequencyDomain,
	}, {
		"n400.neighbourhood", "Items with more orthographic neighbours evoke a larger N400.",
		"In the first item's window, words are above acronyms, and pseudowords above illegal strings.",
		neighbourhood,
	}}
}

func learns(s seedFacts, e *evidence) claimrows.Verdict {
	for _, f := range s.both() {
		meanings, spellings := float64(f.meanings.items), float64(f.spellings.items)
		e.add(quantity{"meanings right by nearest", "%", true}, "", f.network, percent(float64(f.meanings.nearest), meanings))
		e.add(quantity{"meanings right in every unit", "%", false}, "", f.network, percent(float64(f.meanings.strict), meanings))
		e.add(quantity{"spellings right by nearest", "%", false}, "", f.network, percent(float64(f.spellings.nearest), spellings))
	}
	return holdsIf(s.alpha.learned())
}

func hasWave(s seedFacts, e *evidence) claimrows.Verdict {
	for _, f := range s.both() {
		e.add(quantity{"step of the peak", "", false}, "", f.network, float64(f.wave.peakStep))
		e.add(quantity{"height of the peak", "", false}, "", f.network, f.wave.peak)
		e.add(quantity{"share of the peak left at the end", "%", true}, "", f.network, percent(f.wave.end, f.wave.peak))
		e.add(quantity{"highest response to a blank", "", false}, "", f.network, f.blank)
	}
	w := s.alpha.wave
	return holdsIf(8 <= w.peakStep && w.peakStep <= 11 && w.end < .3*w.peak && s.alpha.blank < .05)
}

// addReductions records one measure for each type and network.
func addReductions(s seedFacts, e *evidence, m n400rows.Measure, headline bool) {
	name := map[n400rows.Measure]string{
		n400rows.Window: "reduction in the window", n400rows.WholeItem: "reduction over the whole item", n400rows.Peak: "reduction at the peak",
	}[m]
	for _, f := range s.both() {
		for _, r := range f.by(m) {
			e.add(quantity{name, "%", headline}, string(r.Type), f.network, float64(r.Percent))
		}
	}
}

// forEachType holds if no type fails the test, and is not applicable without any.
func forEachType(reductions []n400rows.Reduction, holds func(i int, r n400rows.Reduction) bool) claimrows.Verdict {
	verdict := claimrows.NotApplicable
	for i, r := range reductions {
		if verdict = holdsIf(holds(i, r)); verdict == claimrows.Fails {
			break
		}
	}
	return verdict
}

func repetition(s seedFacts, e *evidence) claimrows.Verdict {
	for _, m := range n400rows.Measures {
		addReductions(s, e, m, m == n400rows.Window)
	}
	for _, f := range s.both() {
		for _, r := range f.by(n400rows.Window) {
			e.add(quantity{"paired t in the window", "", false}, string(r.Type), f.network, float64(r.T))
		}
	}
	return forEachType(s.alpha.by(n400rows.Window), func(_ int, r n400rows.Reduction) bool { return r.Percent > 0 && r.T > 2.2 })
}

func needsAlpha(s seedFacts, e *evidence) claimrows.Verdict {
	addReductions(s, e, n400rows.WholeItem, true)
	control := s.control.by(n400rows.WholeItem)
	verdict := forEachType(s.alpha.by(n400rows.WholeItem), func(i int, r n400rows.Reduction) bool {
		return r.Percent > control[i].Percent && math.Abs(float64(control[i].Percent)) <= 15
	})
	if verdict != claimrows.NotApplicable && !s.control.learned() {
		return claimrows.NotJudged // a control that has not learned shows no effect for that reason alone
	}
	return verdict
}

func frequencyDomain(s seedFacts, e *evidence) claimrows.Verdict {
	for _, f := range s.both() {
		for _, r := range f.by(n400rows.Window) {
			e.add(quantity{"least rise of the lowest bin's share", "", true}, string(r.Type), f.network, f.lowestBinRise[r.Type])
		}
	}
	return forEachType(s.alpha.by(n400rows.Window), func(_ int, r n400rows.Reduction) bool { return s.alpha.lowestBinRise[r.Type] > 0 })
}

// contrast is how much larger the first item's window is for the type with more neighbours.
type contrast struct {
	group   string
	percent float64
}

// contrasts lists those for which the lexicon has both types.
func (f *facts) contrasts() []contrast {
	first := map[n400rows.Type]float64{}
	for _, r := range f.by(n400rows.Window) {
		first[r.Type] = float64(r.First)
	}
	var list []contrast
	for _, types := range [][2]n400rows.Type{{n400rows.Word, n400rows.Acronym}, {n400rows.Pseudoword, n400rows.Illegal}} {
		dense, hasDense := first[types[0]]
		sparse, hasSparse := first[types[1]]
		if hasDense && hasSparse {
			list = append(list, contrast{string(types[0]) + " over " + string(types[1]), percent(dense-sparse, sparse)})
		}
	}
	return list
}

func neighbourhood(s seedFacts, e *evidence) claimrows.Verdict {
	for _, f := range s.both() {
		for _, c := range f.contrasts() {
			e.add(quantity{"excess in the first item's window", "%", true}, c.group, f.network, c.percent)
		}
	}
	contrasts := s.alpha.contrasts()
	if len(contrasts) < 2 {
		return claimrows.NotApplicable
	}
	return holdsIf(contrasts[0].percent > 0 && contrasts[1].percent > 0)
}
