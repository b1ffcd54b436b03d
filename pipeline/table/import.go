package table

import (
	"encoding/json"
	"slices"
	"strings"
)

// Import turns an Arrow IPC file from pandas, polars or R into a canonical
// file with the named key. It drops pandas' unnamed row index and keeps a named one.
func Import(data []byte, key []string) ([]byte, error) {
	t, metadata, err := parse(data)
	if err != nil {
		return nil, err
	}
	columns := slices.Concat(rangeIndexes(metadata["pandas"], t), t.Columns)
	columns = slices.DeleteFunc(columns, func(c *Column) bool {
		return strings.HasPrefix(c.Name, "__index_level_") && !slices.Contains(key, c.Name)
	})
	if t, err = New(columns, key); err != nil {
		return nil, err
	}
	return t.Encode()
}

// rangeIndexes restores a named index of evenly spaced integers, which pandas
// stores in its metadata and not as a column.
func rangeIndexes(pandasMetadata string, t *Table) []*Column {
	var pandas struct {
		Indexes []json.RawMessage `json:"index_columns"`
	}
	var index struct {
		Kind, Name  string
		Start, Step int64
	}
	if json.Unmarshal([]byte(pandasMetadata), &pandas) != nil || len(pandas.Indexes) != 1 ||
		json.Unmarshal(pandas.Indexes[0], &index) != nil ||
		index.Kind != "range" || index.Name == "" || t.Column(index.Name) != nil {
		return nil
	}
	values := make([]int64, t.Len())
	for i := range values {
		values[i] = index.Start + int64(i)*index.Step
	}
	return []*Column{NewColumn(index.Name, values, nil)}
}
