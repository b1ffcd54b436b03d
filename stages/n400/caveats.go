package n400

import "example.org/repro/results/findings"

var caveats = []findings.Caveat{{
	Gist: "It is a reading of the appendix.",
	Text: "We had the paper’s abstract and technical appendix, not its main text. Taken word for word, the appendix gives a " +
		"network that does not learn. The parameters marked “our reading” were found by experiment.",
}, {
	Gist: "Training is chaotic.",
	Text: "A change in the last bit of one weight ends in another network. Another implementation can match how often a " +
		"claim holds, but not one seed’s numbers.",
}, {
	Claim: "wave", Gist: "The wave is not the meaning.",
	Text: "At its peak about half of the semantic layer is active, though a meaning has at most 7 units of 50; inhibition " +
		"then cuts the burst back. So the wave’s height says little about what an item means, and richness and semantic " +
		"priming hardly move it.",
}, {
	Claim: "repetition", Gist: "The effect is very large.",
	Text: "Repetition removes much or all of the wave, where the later model of Cheyette and Plaut (2017) loses 28%. The " +
		"network is trained on single items only, and mostly fails to recover the meaning of a pair’s second item.",
}, {
	Claim: "needs_alpha", Gist: "Whether repetition needs alpha depends on the measure.",
	Text: "In the control a repeated item is answered sooner, and hardly less. That shows as a reduction in the window and " +
		"at the peak, and only the whole-item measure tells the two networks apart. We chose that measure after seeing this.",
}, {
	Claim: "frequency_domain", Gist: "This result is not independent.",
	Text: "The appendix gives no direction for it. More units in the lowest bin is largely the smaller wave said another way.",
}, {
	Claim: "neighbourhood", Gist: "The effect compares types of item.",
	Text: "Among words of one shape we do not find it. It rests on our letter code, and appears without alpha too.",
}}
