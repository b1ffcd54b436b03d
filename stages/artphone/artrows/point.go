// Package artrows declares the tables of ARTphone: the traced point, the maps, partitioning and users' stimuli.
package artrows

import "example.org/repro/pipeline/table"

// The conditions: high or low phonotactic probability, word or nonword.
const (
	HighWord    = "HW"
	LowWord     = "LW"
	HighNonword = "HN"
	LowNonword  = "LN"
)

// The roles of a node.
const (
	RoleItem      = "item"
	RolePhoneme   = "phoneme"
	RoleBiphone   = "biphone"
	RoleTarget    = "target"
	RoleNeighbour = "neighbour"
)

// Peak is the highest activity of one node.
type Peak struct {
	Condition string  `col:"condition,key" doc:"HW, LW, HN or LN: high or low phonotactic probability, word or nonword."`
	Node      string  `col:"node,key" doc:"An item or chunk; the digits name the items that it is wired to."`
	Role      string  `col:"role" doc:"item, phoneme, biphone, target or neighbour."`
	Value     float32 `col:"peak_value" doc:"The highest activity at any solver step; 0 if the node never rises."`
	Time      float32 `col:"peak_time" doc:"When that activity was first reached."`
}

// Score is the read-out of one condition.
type Score struct {
	Condition string  `col:"condition,key" doc:"HW, LW, HN or LN."`
	Node      string  `col:"node" doc:"The chunk that gave the score: the target of a word, the stronger biphone of a nonword."`
	Score     float32 `col:"score" doc:"That chunk's peak. Higher means faster naming."`
	Ceiling   float32 `col:"ceiling" doc:"The model's ceiling of activity, beta."`
}

// Trace is the activity of one node at one time.
type Trace struct {
	Condition string  `col:"condition,key" doc:"HW, LW, HN or LN."`
	Node      string  `col:"node,key" doc:"An item or chunk, as in art_peaks."`
	Time      float32 `col:"time,key" doc:"Time since the first phoneme began, in the model's arbitrary unit."`
	Activity  float32 `col:"activity" doc:"The node's activity; 0 while inhibition holds a chunk below rest."`
}

// The tables of the traced point.
var (
	Peaks  = table.Declare[Peak]("art_peaks", "The peak of every ARTphone node at the traced point.")
	Scores = table.Declare[Score]("art_scores", "ARTphone's read-out of the four conditions at the traced point.")
	Traces = table.Declare[Trace]("art_traces", "The activity of every ARTphone node over time at the traced point.")
)
