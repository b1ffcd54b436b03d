// Package item names the types of item. It stands apart so that a stage can use them without depending on the reader.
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
