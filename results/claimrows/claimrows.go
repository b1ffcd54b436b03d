// Package claimrows declares the tables that say whether the papers' claims hold. Rows come in the order of display.
package claimrows

import "example.org/repro/pipeline/table"

// Verdict is the outcome of a claim.
type Verdict string

// The verdicts.
const (
	Holds         Verdict = "holds"
	Fails         Verdict = "fails"
	Mixed         Verdict = "mixed"          // holds for some seeds only
	NotApplicable Verdict = "not applicable" // the run lacks what the claim is about, such as a type of item
	NotJudged     Verdict = "not judged"     // the network did not learn
)

// Claim is a claim's outcome over all seeds.
type Claim struct {
	Claim     string  `col:"claim,key" doc:"The claim's id, such as n400.wave."`
	Held      int32   `col:"held" doc:"For how many seeds or cases it held."`
	Of        int32   `col:"of" doc:"For how many it was judged."`
	Verdict   Verdict `col:"verdict" doc:"holds, fails, mixed (across seeds), not applicable, or not judged (no network learned)."`
	Statement string  `col:"statement" doc:"The claim in words."`
	Criterion string  `col:"criterion" doc:"What must be true for it to hold."`
}

// SeedVerdict is an N400 claim's outcome for one seed.
type SeedVerdict struct {
	Claim   string  `col:"claim,key" doc:"The claim's id."`
	Seed    int32   `col:"seed,key" doc:"The seed."`
	Verdict Verdict `col:"verdict" doc:"holds, fails, not applicable, or not judged (the network did not learn)."`
}

// Figure is one of the numbers behind a claim.
type Figure struct {
	Claim    string  `col:"claim,key" doc:"The claim's id."`
	Quantity string  `col:"quantity,key" doc:"What was measured."`
	Group    string  `col:"group,key" doc:"What it was measured on, such as a type of item; empty for the whole."`
	Network  string  `col:"network,key" doc:"alpha or control; empty for ARTphone."`
	Mean     float64 `col:"mean" doc:"The mean over seeds, to six digits."`
	Low      float64 `col:"low" doc:"The lower end of the mean's 95% t interval; the mean itself if n is 1."`
	High     float64 `col:"high" doc:"The upper end."`
	N        int32   `col:"n" doc:"The number of seeds; 1 for ARTphone, which has no randomness."`
	Unit     string  `col:"unit" doc:"The unit, such as %; empty for a plain number."`
	Headline bool    `col:"headline" doc:"Marks the one quantity and group that sums up the claim, in each network."`
}

// The tables of the claims stage.
var (
	Claims   = table.Declare[Claim]("claims", "Each claim of the two papers, and how often it held.")
	Verdicts = table.Declare[SeedVerdict]("verdicts", "Each N400 claim's verdict for each seed.")
	Evidence = table.Declare[Figure]("evidence", "The numbers behind each claim.")
)
