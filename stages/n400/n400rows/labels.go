// Package n400rows declares the tables of the N400 model. Units, steps, epochs and bins count from 1.
package n400rows

import "example.org/repro/stages/wordlist/item"

// Network tells the model from its control.
type Network string

// The networks.
const (
	Alpha   Network = "alpha"   // units tire by the alpha envelope
	Control Network = "control" // the same items and starting weights, without the envelope
)

// Networks lists the networks in the order of display.
var Networks = []Network{Alpha, Control}

// Replicate is the pair of key columns that says which trained network a row is about.
type Replicate struct {
	Seed    int32   `col:"seed,key" doc:"The seed."`
	Network Network `col:"network,key" doc:"alpha, or the control without the alpha envelope."`
}

// Type is a kind of item.
type Type = item.Type

// The types.
const Word, Acronym, Pseudoword, Illegal = item.Word, item.Acronym, item.Pseudoword, item.Illegal

// Types lists the types in the order of display.
var Types = item.Types

// Condition says what came before a target.
type Condition string

// The conditions.
const (
	Repeated  Condition = "repeated"  // the target itself
	Unrelated Condition = "unrelated" // another item of its type
)

// Conditions lists the conditions in the order of display.
var Conditions = []Condition{Repeated, Unrelated}

// Measure is a way to sum up the response to an item in one number.
type Measure string

// The measures.
const (
	Window    Measure = "window"     // the mean over the N400 window
	WholeItem Measure = "whole item" // the mean over all steps that show the item
	Peak      Measure = "peak"       // the mean round the trial's own peak
	// HalfMaximum is the authors' measure: the mean over the full width at half maximum of the trial's own peak.
	HalfMaximum Measure = "half maximum"
)

// Measures lists the measures in the order of display.
var Measures = []Measure{Window, WholeItem, Peak, HalfMaximum}

// Spans lists the measures that are a fixed stretch of steps. Firing rates are counted over these.
var Spans = []Measure{Window, WholeItem}

// Showing says what the input layer holds at a step of a pair.
type Showing string

// The parts of a pair, in order.
const (
	ShowingPrime  Showing = "prime"
	ShowingGap    Showing = "gap"
	ShowingTarget Showing = "target"
	ShowingRest   Showing = "rest"
)

// Moment is a step of a pair.
type Moment struct {
	Step     int16   `col:"step,key" doc:"The time step."`
	Showing  Showing `col:"showing" doc:"The part of the pair: prime, gap, target or rest. Gap and rest are blank."`
	InWindow bool    `col:"in_window" doc:"Whether the step lies in the N400 window of the prime or the target."`
}
