package manifest

import (
	"errors"
	"slices"
	"strconv"

	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/table"
)

// Table finds one of the run's tables. It is the zero Table if there is none of that name.
func (m *Manifest) Table(name string) Table {
	if i := slices.IndexFunc(m.Tables, func(t Table) bool { return t.Name == name }); i >= 0 {
		return m.Tables[i]
	}
	return Table{}
}

// At is a point's place on a table's axes, as Part.At has it.
func At(labels []stage.Label, axes []Axis) (at []string) {
	for _, label := range labels {
		if slices.ContainsFunc(axes, func(a Axis) bool { return a.Name == label.Name }) {
			at = append(at, label.Value)
		}
	}
	return at
}

// Column is a label's value as a merged table holds it.
func (a Axis) Column(text string) (*table.Column, error) {
	switch a.Kind {
	case param.Int:
		value, err := strconv.ParseInt(text, 10, 64)
		return table.Constant(a.Name, value), err
	case param.Float:
		value, err := strconv.ParseFloat(text, 64)
		return table.Constant(a.Name, value), err
	case param.Bool:
		value, err := strconv.ParseBool(text)
		return table.Constant(a.Name, value), err
	}
	return table.Constant(a.Name, text), nil
}

// Columns is a place on the axes, as Part.At has it, as the columns that go before a part's own.
func Columns(axes []Axis, at []string) (columns []*table.Column, err error) {
	if len(at) != len(axes) {
		return nil, errors.New("a part does not fit the axes")
	}
	columns = make([]*table.Column, len(axes))
	for i := 0; i < len(axes) && err == nil; i++ {
		columns[i], err = axes[i].Column(at[i])
	}
	return columns, err
}
