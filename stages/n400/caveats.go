package n400

import "example.org/repro/results/findings"

var caveats = []findings.Caveat{{
	Gist: "It is a reading, and part of it is fitted.",
	Text: "We had the paper’s abstract and appendix and two conference papers by its authors, not its main text. They leave " +
		"choices open. The parameters marked “fitted” were tuned to the published numbers and to these claims.",
}, {
	Gist: "Training is chaotic.",
	Text: "A change in the last bit of one weight ends in another network. Another implementation can match how often a " +
		"claim holds, but not one seed’s numbers.",
}, {
	Claim: "learns", Gist: "Some seeds fall just short.",
	Text: "On the paper’s lexicon and schedule, 3 of 20 fresh seeds ended with 74 of the 77 meanings, one fewer than the " +
		"criterion asks for. Their controls learned them all.",
}, {
	Claim: "wave", Gist: "The wave is not the meaning, and does not end at rest.",
	Text: "At its peak about 40% of the semantic layer is active, though a meaning has at most 7 units of 50; inhibition " +
		"then cuts the burst back to about a quarter, and in some seeds to more than the criterion’s 30%. The control’s " +
		"nonwords end as high as its words, where the published ones fall lower.",
}, {
	Claim: "repetition", Gist: "The effect is very large.",
	Text: "Repetition removes more than half of the wave, where the later model of Cheyette and Plaut (2017) loses 28%. " +
		"Our control shows an effect too when one blank step parts the items, where the authors report none.",
}, {
	Claim: "needs_alpha", Gist: "Fatigue does not fade.",
	Text: "Nothing turns a unit’s clock back, so the effect is about as large after a rest as without one, while in " +
		"people it shrinks. Even a new item then gets only about four fifths of a first item’s peak. In a few seeds the " +
		"control has not come to rest by the end of the gap, and the claim fails.",
}, {
	Claim: "frequency_domain", Gist: "This result is not independent.",
	Text: "The appendix gives no direction for it. More units in the lowest bin is largely the smaller wave said another way.",
}, {
	Claim: "neighbourhood", Gist: "The correlation compares types of item.",
	Text: "Among items of one shape it is about 0, so it does not show that neighbours enlarge the wave. It rests on our " +
		"letter code, and we fitted to it.",
}}
