package pronounce

// A Change turns a form into a neighbour.
type Change string

// The changes, each of one phoneme.
const (
	Replaced Change = "replaced"
	Added    Change = "added"
	Removed  Change = "removed"
)

// A Neighbour is a form of the dictionary that differs from another in one phoneme.
type Neighbour struct {
	Form   Form
	Word   string
	Change Change
	// Position is that phoneme's index in the longer form. If it stands beside its like, the first counts.
	Position int
}

// Neighbours lists each neighbour once, by position.
func (d *Dictionary) Neighbours(f Form) []Neighbour {
	var found []Neighbour
	candidate := make([]byte, 0, len(f)+1)
	try := func(change Change, position int, rest Form, inserted ...byte) {
		candidate = append(append(append(candidate[:0], f[:position]...), inserted...), rest...)
		if word, ok := d.spellings[Form(candidate)]; ok {
			found = append(found, Neighbour{Form(candidate), word, change, position})
		}
	}
	for i := range len(f) + 1 {
		for phoneme := range byte(len(d.Symbols)) {
			if i < len(f) && phoneme != f[i] {
				try(Replaced, i, f[i+1:], phoneme)
			}
			if i == 0 || phoneme != f[i-1] {
				try(Added, i, f[i:], phoneme)
			}
		}
		if i < len(f) && (i == 0 || f[i] != f[i-1]) {
			try(Removed, i, f[i+1:])
		}
	}
	return found
}
