// Package table holds typed tables and stores them as Arrow IPC files. It is
// the only package that imports Arrow.
//
// Files are canonical: equal columns and rows give equal bytes, whether they
// come from [Of.Encode], [Table.Encode], [Import] or [Merge]. Nothing is
// compressed, labels are dictionary-coded in byte order with the narrowest
// index, every NaN has the same bits, and a record batch holds 2^20 rows.
package table

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// Type is the type of a column.
type Type uint8

// The column types. A Label is text.
const (
	Bool Type = iota + 1
	Int8
	Int16
	Int32
	Int64
	Uint8
	Uint16
	Uint32
	Uint64
	Float32
	Float64
	Label
)

var typeNames = [...]string{"invalid", "bool", "int8", "int16", "int32", "int64",
	"uint8", "uint16", "uint32", "uint64", "float32", "float64", "label"}

var typeWidths = [...]int{Bool: 1, Int8: 1, Int16: 2, Int32: 4, Int64: 8,
	Uint8: 1, Uint16: 2, Uint32: 4, Uint64: 8, Float32: 4, Float64: 8, Label: 4}

func (t Type) String() string { return typeNames[t] }

// IsSigned reports whether t is a signed integer type.
func (t Type) IsSigned() bool { return Int8 <= t && t <= Int64 }

// IsInteger reports whether t is a signed or unsigned integer type.
func (t Type) IsInteger() bool { return Int8 <= t && t <= Uint64 }

// IsFloat reports whether t is a floating-point type.
func (t Type) IsFloat() bool { return t == Float32 || t == Float64 }

// IsNumber reports whether t is an integer or floating-point type.
func (t Type) IsNumber() bool { return t.IsInteger() || t.IsFloat() }

// width is the size of one value in memory. That of a Label depends on its dictionary.
func (t Type) width() int { return typeWidths[t] }

// Field describes a column.
type Field struct {
	Name string
	Type Type
	Key  bool // the key columns together identify a row
	Doc  string
}

// Schema describes a table. Files hold neither Name nor any Doc.
type Schema struct {
	Name   string
	Doc    string
	Fields []Field
}

// Key returns the names of the key columns. A table without any identifies
// its rows by position.
func (s Schema) Key() []string {
	var names []string
	for _, f := range s.Fields {
		if f.Key {
			names = append(names, f.Name)
		}
	}
	return names
}

// Names returns the names of all columns.
func (s Schema) Names() []string {
	names := make([]string, len(s.Fields))
	for i, f := range s.Fields {
		names[i] = f.Name
	}
	return names
}

// String lists the columns, as in "seed int32 key, value float32".
func (s Schema) String() string {
	parts := make([]string, len(s.Fields))
	for i, f := range s.Fields {
		parts[i] = f.Name + " " + f.Type.String()
		if f.Key {
			parts[i] += " key"
		}
	}
	return strings.Join(parts, ", ")
}

func (s Schema) checkNames() error {
	if len(s.Fields) == 0 {
		return errors.New("the table has no columns")
	}
	if len(s.Fields) > MaxColumns {
		return fmt.Errorf("the table has %d columns; the limit is %d", len(s.Fields), MaxColumns)
	}
	seen := make(map[string]bool, len(s.Fields))
	for i, f := range s.Fields {
		switch {
		case f.Name == "":
			return fmt.Errorf("column %d has no name", i+1)
		case !utf8.ValidString(f.Name):
			return fmt.Errorf("the name of column %d is not valid UTF-8", i+1)
		case seen[f.Name]:
			return fmt.Errorf("two columns are named %q", f.Name)
		}
		seen[f.Name] = true
	}
	return nil
}

// setKey makes exactly the named columns the key.
func (s Schema) setKey(key []string) error {
	position := make(map[string]int, len(s.Fields))
	for i, f := range s.Fields {
		s.Fields[i].Key = false
		position[f.Name] = i
	}
	for _, name := range key {
		i, ok := position[name]
		if !ok {
			return fmt.Errorf("key column %q is missing; the columns are %q", name, s.Names())
		}
		s.Fields[i].Key = true
	}
	return nil
}
