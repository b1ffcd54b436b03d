// Package item names the types of item, and reads their patterns. It stands apart so that a stage can use them
// without depending on the reader.
package item

// Type is a kind of item.
type Type string

// The types.
const (
	Word       Type = "word"
	Acronym    Type = "acronym"
	Pseudoword Type = "pseudoword"
	Illegal    Type = "illegal"
)

// Types lists the types in the order of display.
var Types = []Type{Word, Acronym, Pseudoword, Illegal}

// Trained reports whether items of the type have a meaning, which a model learns.
func (t Type) Trained() bool { return t == Word || t == Acronym }

// Pattern turns a string of 0 and 1 into activations.
func Pattern(bits string) []float32 {
	pattern := make([]float32, len(bits))
	for i := range pattern {
		pattern[i] = float32(bits[i] - '0')
	}
	return pattern
}
