package table

import (
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"slices"
)

// Part is one file that goes into a merged table.
type Part struct {
	Name string                 // for messages; optional
	Load func() ([]byte, error) // called twice; must give the same bytes
	Keys []*Column              // made by Constant; put before the part's own columns
}

// Constant returns a column of one value, for [Part.Keys].
func Constant[T Value](name string, value T) *Column { return NewColumn(name, []T{value}, nil) }

// Merge writes the rows of all parts, in order, as one canonical file. It
// holds one part, one record batch and the distinct labels in memory. If the
// parts have no key, neither has the result.
//
// The parts must not share keys. Merge refuses parts that start with the same
// key, as happens when no column tells them apart; comparing all keys would
// need memory for all rows.
func Merge(w io.Writer, parts []Part) (rows int, err error) {
	if len(parts) == 0 {
		return 0, errors.New("there are no parts to merge")
	}
	s := survey{seed: maphash.MakeSeed(), firstKeys: map[string]string{}}
	for i, part := range parts {
		if err := s.add(part, part.name(i)); err != nil {
			return 0, fmt.Errorf("%s: %w", part.name(i), err)
		}
	}
	dictionaries := make([][]string, len(s.labels))
	for i, coder := range s.labels {
		dictionaries[i] = sortedSet(coder.labels)
	}
	out, err := newWriter(w, s.schema, dictionaries, s.rows)
	if err != nil {
		return 0, err
	}
	for i, part := range parts {
		t, sum, err := part.read(s.seed)
		if err == nil && sum != s.sums[i] {
			err = errors.New("the file changed during the merge")
		}
		if err != nil {
			return 0, fmt.Errorf("%s: %w", part.name(i), err)
		}
		if err := out.write(t.Columns); err != nil {
			return 0, err
		}
	}
	return s.rows, out.close()
}

// survey is what the first pass learns: a file's dictionaries precede its rows.
type survey struct {
	seed      maphash.Seed
	schema    Schema
	firstName string
	labels    []labelCoder
	rows      int
	sums      []uint64
	firstKeys map[string]string // to the part's name
}

func (s *survey) add(part Part, name string) error {
	t, sum, err := part.read(s.seed)
	if err != nil {
		return err
	}
	if err := s.addSchema(t, name); err != nil {
		return err
	}
	if key := t.Key(); key != nil && t.Len() > 0 {
		first := describeKey(key, 0)
		if other, ok := s.firstKeys[first]; ok {
			return fmt.Errorf("duplicate key: %s also has %s", other, first)
		}
		s.firstKeys[first] = name
	}
	for i, c := range t.Columns {
		for _, label := range c.usedLabels() {
			s.labels[i].code(label)
		}
	}
	s.rows += t.Len()
	s.sums = append(s.sums, sum)
	return nil
}

// addSchema ignores the types of a part without rows, since an empty CSV file has none to speak of.
func (s *survey) addSchema(t *Table, name string) error {
	schema := t.Schema()
	same := schema.SameColumns(s.schema)
	if s.rows == 0 || t.Len() == 0 {
		same = slices.Equal(schema.Names(), s.schema.Names()) && slices.Equal(schema.Key(), s.schema.Key())
	}
	if s.sums != nil && !same {
		return fmt.Errorf("its columns (%s) differ from those of %s (%s)", schema, s.firstName, s.schema)
	}
	if s.rows == 0 {
		s.schema, s.firstName, s.labels = schema, name, make([]labelCoder, len(t.Columns))
	}
	return nil
}

func (p Part) name(i int) string {
	if p.Name != "" {
		return p.Name
	}
	return fmt.Sprintf("part %d", i+1)
}

// read returns the part with its constant columns, and a checksum of its file.
func (p Part) read(seed maphash.Seed) (*Table, uint64, error) {
	data, err := p.Load()
	if err != nil {
		return nil, 0, err
	}
	own, err := Parse(data)
	if err != nil {
		return nil, 0, err
	}
	t := &Table{}
	for _, constant := range p.Keys {
		c := *constant
		c.Key, c.data = own.Key() != nil, bytes.Repeat(c.data, own.Len())
		t.Columns = append(t.Columns, &c)
	}
	t.Columns = append(t.Columns, own.Columns...)
	return t, maphash.Bytes(seed, data), t.Schema().checkNames()
}
