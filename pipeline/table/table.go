package table

import (
	"bytes"
	"fmt"
	"math"
)

// MaxRows and MaxColumns bound the size of a table.
const (
	MaxRows    = math.MaxInt32
	MaxColumns = 1 << 14
)

// Table is a read-only table whose columns are known only at run time.
type Table struct {
	Columns []*Column
}

// New builds a table with the named key from columns of equal length.
func New(columns []*Column, key []string) (*Table, error) {
	schema := (&Table{columns}).Schema()
	if err := schema.checkNames(); err != nil {
		return nil, err
	}
	if err := schema.setKey(key); err != nil {
		return nil, err
	}
	t := &Table{}
	for i, c := range columns {
		if c.Len() != columns[0].Len() {
			return nil, fmt.Errorf("column %q has %d rows, but %q has %d", c.Name, c.Len(), columns[0].Name, columns[0].Len())
		}
		keyed := *c
		keyed.Field = schema.Fields[i]
		t.Columns = append(t.Columns, &keyed)
	}
	return t, nil
}

// Len returns the number of rows.
func (t *Table) Len() int { return t.Columns[0].Len() }

// Schema describes the columns.
func (t *Table) Schema() Schema {
	fields := make([]Field, len(t.Columns))
	for i, c := range t.Columns {
		fields[i] = c.Field
	}
	return Schema{Fields: fields}
}

// Column returns the named column, or nil.
func (t *Table) Column(name string) *Column {
	for _, c := range t.Columns {
		if c.Name == name {
			return c
		}
	}
	return nil
}

// Key returns the key columns.
func (t *Table) Key() []*Column {
	var key []*Column
	for _, c := range t.Columns {
		if c.Key {
			key = append(key, c)
		}
	}
	return key
}

// Encode returns the table's canonical file. A missing or duplicate key is an error.
func (t *Table) Encode() ([]byte, error) {
	if key := t.Key(); key != nil {
		if _, err := NewIndex(key); err != nil {
			return nil, err
		}
	}
	size := 1024
	dictionaries := make([][]string, len(t.Columns))
	for i, c := range t.Columns {
		dictionaries[i] = c.usedLabels()
		size += len(c.data) + 1024
	}
	file := bytes.NewBuffer(make([]byte, 0, size))
	w, err := newWriter(file, t.Schema(), dictionaries, t.Len())
	if err != nil {
		return nil, err
	}
	if err := w.write(t.Columns); err != nil {
		return nil, err
	}
	err = w.close()
	return file.Bytes(), err
}
