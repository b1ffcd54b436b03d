package table

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"unsafe"
)

// Column is a read-only column of values. Rows count from 0.
type Column struct {
	Field
	data   []byte   // little-endian values, or indexes into labels; zero where null
	width  int      // bytes per row in data
	labels []string // sorted and distinct
	null   []bool   // nil if no row is null
}

// Value is a Go type that a column can hold.
type Value interface {
	~bool | ~string | number
}

type number interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// NewColumn copies values into a column. null marks the missing ones, and may be nil.
func NewColumn[T Value](name string, values []T, null []bool) *Column {
	field := Field{Name: name, Type: typeOf(reflect.TypeFor[T]().Kind())}
	c := collect(field, strideOver(values, 0))
	c.setNull(slices.Clone(null))
	return c
}

// Len returns the number of rows.
func (c *Column) Len() int { return len(c.data) / c.width }

// HasNulls reports whether any value is missing.
func (c *Column) HasNulls() bool { return c.null != nil }

// IsNull reports whether a value is missing. The other accessors then return zero.
func (c *Column) IsNull(row int) bool { return c.null != nil && c.null[row] }

// Bool returns a value of a Bool column.
func (c *Column) Bool(row int) bool { return c.data[row] != 0 }

// Int returns a value of an integer column.
func (c *Column) Int(row int) int64 { return int64(c.Word(row)) }

// Float returns a value of a numeric column as the nearest float64.
func (c *Column) Float(row int) float64 { return c.Type.Float(c.Word(row)) }

// Label returns a value of a Label column.
func (c *Column) Label(row int) string {
	if c.IsNull(row) {
		return ""
	}
	return c.labels[c.Word(row)]
}

// Labels returns the sorted dictionary of a Label column, which the caller must not change.
func (c *Column) Labels() []string { return c.labels }

// Text returns a value of any column as [Column.AppendText] writes it.
func (c *Column) Text(row int) string { return string(c.AppendText(nil, row)) }

// AppendText appends a value as text: nothing for a null, and for a float the
// fewest digits that read back as the same value, or NaN, Inf or -Inf.
func (c *Column) AppendText(dst []byte, row int) []byte {
	switch {
	case c.IsNull(row):
		return dst
	case c.Type == Label:
		return append(dst, c.Label(row)...)
	case c.Type == Bool:
		return strconv.AppendBool(dst, c.Bool(row))
	case c.Type.IsSigned():
		return strconv.AppendInt(dst, c.Int(row), 10)
	case c.Type.IsInteger():
		return strconv.AppendUint(dst, c.Word(row), 10)
	}
	x := c.Float(row)
	switch size := math.Abs(x); {
	case math.IsInf(x, 1):
		return append(dst, "Inf"...)
	case size == 0 || 1e-5 <= size && size < 1e15:
		return strconv.AppendFloat(dst, x, 'f', -1, 8*c.width)
	}
	return strconv.AppendFloat(dst, x, 'e', -1, 8*c.width)
}

// Take returns a column of the given rows.
func (c *Column) Take(rows []int32) *Column {
	out := blank(c.Field, c.labels, len(rows))
	var words [blockRows]uint64
	for start := 0; start < len(rows); start += blockRows {
		block := rows[start:min(start+blockRows, len(rows))]
		c.Gather(words[:], block)
		out.store(start, words[:len(block)])
	}
	if c.null != nil {
		null := make([]bool, len(rows))
		for i, row := range rows {
			null[i] = c.null[row]
		}
		out.setNull(null)
	}
	return out
}

// setNull takes over null and clears the values under it, so c must own its data.
func (c *Column) setNull(null []bool) {
	for row, missing := range null {
		if missing {
			c.null = null
			clear(c.data[row*c.width:][:c.width])
		}
	}
}

func typeOf(kind reflect.Kind) Type {
	kinds := []reflect.Kind{reflect.Bool, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64,
		reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64, reflect.Float32, reflect.Float64, reflect.String}
	return Type(slices.Index(kinds, kind) + 1)
}

// view reinterprets bytes. Every supported CPU is little-endian and allows unaligned loads.
func view[T number](data []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/int(unsafe.Sizeof(T(0))))
}
