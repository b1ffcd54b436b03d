package table

import "slices"

// mergedColumn is a column of a merged table. Its parts can differ in type,
// because CSV files and pandas take a column's type from its values. A part
// whose values are all missing has no say. If the others disagree, the column
// takes a 64-bit type that holds every number exactly, or else it is text.
type mergedColumn struct {
	Field
	types      []Type // of the parts that have values
	candidates []Type // best first; Label, the last, holds anything
	coder      labelCoder
}

func (m *mergedColumn) add(c *Column) {
	if c.hasValues() && !slices.Contains(m.types, c.Type) {
		m.Type, m.types = c.Type, append(m.types, c.Type)
	}
	m.addLabels(c)
}

func (m *mergedColumn) addLabels(c *Column) {
	for _, label := range c.usedLabels() {
		m.coder.code(label)
	}
}

func (m *mergedColumn) proposeTypes() {
	switch {
	case slices.Contains(m.types, Label) || slices.Contains(m.types, Bool):
		m.candidates = []Type{Label}
	case slices.ContainsFunc(m.types, Type.IsFloat):
		m.candidates = []Type{Float64, Int64, Label}
	default:
		m.candidates = []Type{Int64, Uint64, Label}
	}
}

// rejectTypes strikes out the candidates that would change a value of a part.
func (m *mergedColumn) rejectTypes(part *Table) {
	c := part.Column(m.Name)
	m.candidates = slices.DeleteFunc(m.candidates, func(t Type) bool {
		if t == Label || !c.hasValues() {
			return false
		}
		converted, _ := c.asNumbers(t)
		return converted == nil
	})
	m.Type = m.candidates[0]
}

// from gives a part's values in the column's type.
func (m *mergedColumn) from(part *Table) *Column {
	c := part.Column(m.Name)
	switch {
	case !c.hasValues():
		return missing(m.Field, part.Len())
	case c.Type == m.Type:
		return c
	case m.Type != Label:
		converted, _ := c.asNumbers(m.Type)
		return converted
	}
	texts := make([]string, c.Len())
	for row := range texts {
		texts[row] = c.Text(row)
	}
	return NewColumn(m.Name, texts, c.null)
}

// hasValues reports whether there is a column, and a value in it.
func (c *Column) hasValues() bool {
	return c != nil && c.Len() > 0 && (c.null == nil || slices.Contains(c.null, false))
}
