package n400

import (
	"math"

	"example.org/repro/results/claim"
	"example.org/repro/stages/n400/n400rows"
)

var claims = []claim.Claim[pair]{{
	Topic: "learns", Test: learns,
	Statement: "The network learns the spellings and meanings of its words and acronyms.",
	Criterion: "The output is nearest to the right target for at least 75 in 77 meanings (97.4%) and 73 in 77 spellings (94.8%).",
}, {
	Topic: "wave", Test: hasWave,
	Statement: "An item evokes a wave of semantic activity that rises and falls like an N400.",
	Criterion: "The mean wave of the types peaks in steps 8 to 11 and ends below 30% of its peak, and blank input stays below 0.05.",
}, {
	Topic: "repetition", Test: repetitionReduces,
	Statement: "Repeating an item reduces its N400.",
	Criterion: "For each type, the reduction in the window is positive, with a paired t above 2.2.",
}, {
	Topic: "needs_alpha", Test: needsAlpha,
	Statement: "The repetition effect depends on the alpha envelope.",
	Criterion: "For each type, the reduction over the whole item is larger than the control's, which is within ±15%.",
}, {
	Topic: "frequency_domain", Test: lowersRates,
	Statement: "Repetition moves semantic units to the lowest firing rates.",
	Criterion: "For each type and number of bins, repetition raises the lowest bin's share in the window.",
}, {
	Topic: "neighbourhood", Test: followsNeighbourhood,
	Statement: "Items with more orthographic neighbours evoke a larger N400.",
	Criterion: "In the first item's window, words are above acronyms, and pseudowords above illegal strings.",
}}

func learns(t *claim.Test, s pair) {
	for _, f := range []*facts{s.alpha, s.control} {
		meanings, spellings := float64(f.meanings.items), float64(f.spellings.items)
		f.record(t, claim.Quantity{Name: "meanings right by nearest", Unit: "%", Headline: true}, "", percent(float64(f.meanings.nearest), meanings))
		f.record(t, claim.Quantity{Name: "meanings right in every unit", Unit: "%"}, "", percent(float64(f.meanings.strict), meanings))
		f.record(t, claim.Quantity{Name: "spellings right by nearest", Unit: "%"}, "", percent(float64(f.spellings.nearest), spellings))
	}
	a := s.alpha
	t.Require(a.learned(), "%d of %d meanings and %d of %d spellings are right", a.meanings.nearest, a.meanings.items, a.spellings.nearest, a.spellings.items)
}

// fit lists the networks whose numbers count. Unless the alpha network learned, the claim is not judged.
func (s pair) fit(t *claim.Test) []*facts {
	if !s.alpha.learned() {
		t.Skip(claim.NotJudged, "the alpha network did not learn")
	}
	if !s.control.learned() {
		return []*facts{s.alpha}
	}
	return []*facts{s.alpha, s.control}
}

func (f *facts) record(t *claim.Test, q claim.Quantity, group n400rows.Type, value float64) {
	t.Record(q, string(group), string(f.network), value)
}

func hasWave(t *claim.Test, s pair) {
	for _, f := range s.fit(t) {
		f.record(t, claim.Quantity{Name: "step of the peak"}, "", float64(f.wave.peakStep))
		f.record(t, claim.Quantity{Name: "height of the peak"}, "", f.wave.peak)
		f.record(t, claim.Quantity{Name: "share of the peak left at the end", Unit: "%", Headline: true}, "", percent(f.wave.end, f.wave.peak))
		f.record(t, claim.Quantity{Name: "highest response to a blank"}, "", f.blank)
	}
	w := s.alpha.wave
	t.Require(8 <= w.peakStep && w.peakStep <= 11, "the wave peaks at step %d, not in steps 8 to 11", w.peakStep)
	t.Require(w.end < .3*w.peak, "the wave ends at %.1f%% of its peak, not below 30%%", percent(w.end, w.peak))
	t.Require(s.alpha.blank < .05, "a blank evokes %.3g, not less than 0.05", s.alpha.blank)
}

var measureWords = map[n400rows.Measure]string{
	n400rows.Window: "in the window", n400rows.WholeItem: "over the whole item", n400rows.Peak: "at the peak",
}

func recordReductions(t *claim.Test, s pair, m n400rows.Measure, headline bool) {
	for _, f := range s.fit(t) {
		for _, r := range f.by(m) {
			f.record(t, claim.Quantity{Name: "reduction " + measureWords[m], Unit: "%", Headline: headline}, r.Type, float64(r.Percent))
		}
	}
}

func repetitionReduces(t *claim.Test, s pair) {
	for _, m := range n400rows.Measures {
		recordReductions(t, s, m, m == n400rows.Window)
	}
	for _, f := range s.fit(t) {
		for _, r := range f.by(n400rows.Window) {
			f.record(t, claim.Quantity{Name: "paired t in the window"}, r.Type, float64(r.T))
		}
	}
	for _, r := range s.alpha.by(n400rows.Window) {
		t.Require(r.Percent > 0 && r.T > 2.2, "the type %s is reduced by %.1f%% with t = %.2f, not above 2.2", r.Type, r.Percent, r.T)
	}
}

func needsAlpha(t *claim.Test, s pair) {
	if !s.control.learned() { // it would show no effect for that reason alone
		t.Skip(claim.NotJudged, "the control did not learn")
	}
	recordReductions(t, s, n400rows.WholeItem, true)
	control := s.control.by(n400rows.WholeItem)
	for i, r := range s.alpha.by(n400rows.WholeItem) {
		t.Require(r.Percent > control[i].Percent, "the type %s is reduced by %.1f%%, and in the control by %.1f%%", r.Type, r.Percent, control[i].Percent)
		t.Require(math.Abs(float64(control[i].Percent)) <= 15, "in the control the type %s is reduced by %.1f%%, not within ±15%%", r.Type, control[i].Percent)
	}
}

func lowersRates(t *claim.Test, s pair) {
	for _, f := range s.fit(t) {
		for _, r := range f.by(n400rows.Window) {
			f.record(t, claim.Quantity{Name: "least rise of the lowest bin's share", Headline: true}, r.Type, f.lowestBinRise[r.Type])
		}
	}
	for _, r := range s.alpha.by(n400rows.Window) {
		rise := s.alpha.lowestBinRise[r.Type]
		t.Require(rise > 0, "for the type %s the lowest bin's share changes by %.3g", r.Type, rise)
	}
}

func followsNeighbourhood(t *claim.Test, s pair) {
	for _, f := range s.fit(t) {
		first := map[n400rows.Type]float64{}
		for _, r := range f.by(n400rows.Window) {
			first[r.Type] = float64(r.First)
		}
		if len(first) < len(n400rows.Types) {
			t.Skip(claim.NotApplicable, "the lexicon lacks one of the four types of item")
		}
		for _, types := range [][2]n400rows.Type{{n400rows.Word, n400rows.Acronym}, {n400rows.Pseudoword, n400rows.Illegal}} {
			excess := percent(first[types[0]]-first[types[1]], first[types[1]])
			f.record(t, claim.Quantity{Name: "excess in the first item's window", Unit: "%", Headline: true}, types[0]+" over "+types[1], excess)
			if f == s.alpha {
				t.Require(excess > 0, "the type %s is %.1f%% below the type %s", types[0], -excess, types[1])
			}
		}
	}
}

// percent is 0 where the whole is.
func percent(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return 100 * part / whole
}
