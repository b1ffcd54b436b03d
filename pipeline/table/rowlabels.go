package table

import (
	"fmt"
	"slices"
)

// rowLabel names a column of row labels. Further ones are row_label_2 and so on.
const rowLabel = "row_label"

// RowLabels are the labels that pandas and R keep beside a table's columns.
type RowLabels struct {
	Levels       []*Column // outermost first
	MayBeNumbers bool      // the last level has no name, so it could be the rows' numbers
	FirstNumber  int64     // 0 in pandas, 1 in R
}

// Before puts the labels in front of columns. Unless the key names it, a level
// is left out if it repeats a column or only numbers the rows.
func (l RowLabels) Before(columns []*Column, key []string) []*Column {
	var kept []*Column
	others, name, count := Table{columns}, rowLabel, 1
	for i, level := range l.Levels {
		for others.Column(name) != nil {
			count++
			name = fmt.Sprint(rowLabel, "_", count)
		}
		named := *level
		named.Name = name
		others.Columns = append(slices.Clip(others.Columns), &named)
		numbers := l.MayBeNumbers && i == len(l.Levels)-1 && level.numbersRows(l.FirstNumber, len(key) > 0)
		if slices.Contains(key, name) || !numbers && !slices.ContainsFunc(columns, level.readsLike) {
			kept = append(kept, &named)
		}
	}
	return append(kept, columns...)
}

// numbersRows reports whether a column counts up from first. What a filter or a sort
// leaves of such numbers looks just like labels, such as the numbers of the best
// units, so it passes for row numbers only if a key says which row is which.
func (c *Column) numbersRows(first int64, keyed bool) bool {
	if !c.Type.IsInteger() || c.HasNulls() {
		return false
	}
	for row := range c.Len() {
		if n := c.Int(row); n < 0 || !keyed && n != first+int64(row) {
			return false
		}
	}
	return true
}

func (c *Column) readsLike(other *Column) bool {
	for row := range c.Len() {
		if c.Text(row) != other.Text(row) {
			return false
		}
	}
	return true
}
