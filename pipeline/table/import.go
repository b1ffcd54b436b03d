package table

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Import turns an Arrow IPC file from pandas, polars or R into a canonical
// file with the named key. A level of pandas' index becomes a column under
// its name or, if it has none of its own, as [RowLabels] says.
func Import(data []byte, key []string) ([]byte, error) {
	t, metadata, err := parse(data)
	if err != nil {
		return nil, err
	}
	var labels RowLabels
	var ranges []*Column
	levels := indexLevels(metadata["pandas"])
	for i, level := range levels {
		c := t.Column(level.field)
		switch {
		case level.Kind == "range":
			c = level.values(t.Len())
			if level.Name != nil && t.Column(level.name()) == nil {
				if c == nil {
					return nil, fmt.Errorf("pandas' index %q was made for another number of rows, so its values are lost; "+
						"call reset_index() before the data frame becomes an Arrow table", level.name())
				}
				ranges = append(ranges, c)
				continue
			}
		case !strings.HasPrefix(level.field, "__index_level_") || slices.Contains(key, level.field):
			continue
		}
		if c != nil {
			labels.Levels = append(labels.Levels, c)
			labels.MayBeNumbers = level.Name == nil && i == len(levels)-1
		}
	}
	columns := slices.DeleteFunc(append(ranges, t.Columns...), func(c *Column) bool { return slices.Contains(labels.Levels, c) })
	if t, err = New(labels.Before(columns, key), key); err != nil {
		return nil, err
	}
	return t.Encode()
}

// indexLevel is a level of pandas' index. It is stored as a column, or, if it
// is a range of evenly spaced integers, only described in the metadata.
type indexLevel struct {
	field             string // the column
	Name              any    // text, a number or nil
	Kind              string
	Start, Stop, Step int64
}

func (l *indexLevel) UnmarshalJSON(data []byte) error {
	type described indexLevel
	if data[0] == '"' {
		return json.Unmarshal(data, &l.field)
	}
	return json.Unmarshal(data, (*described)(l))
}

func (l *indexLevel) name() string { return fmt.Sprint(l.Name) }

// values is nil if the range does not have so many, as after a filter outside pandas.
func (l *indexLevel) values(rows int) *Column {
	inside := func(n int64) bool { return l.Step > 0 && n < l.Stop || l.Step < 0 && n > l.Stop }
	var values []int64
	for n := l.Start; inside(n) && len(values) <= rows; n += l.Step {
		values = append(values, n)
	}
	if len(values) != rows {
		return nil
	}
	return NewColumn(l.name(), values, nil)
}

// indexLevels is empty unless pandas wrote the metadata.
func indexLevels(metadata string) []indexLevel {
	const maxLevels = 64 // each range costs memory, but no space in the file
	var pandas struct {
		Levels  []indexLevel `json:"index_columns"`
		Columns []struct {
			Name  any
			Field string `json:"field_name"`
		}
	}
	// Python writes these, though JSON lacks them.
	metadata = strings.NewReplacer(": NaN", ": null", ": Infinity", ": null", ": -Infinity", ": null").Replace(metadata)
	if json.Unmarshal([]byte(metadata), &pandas) != nil || len(pandas.Levels) > maxLevels {
		return nil
	}
	for i, level := range pandas.Levels {
		for _, c := range pandas.Columns {
			if level.field != "" && level.field == c.Field {
				pandas.Levels[i].Name = c.Name
			}
		}
	}
	return pandas.Levels
}
