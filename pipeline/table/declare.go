package table

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// Of is a table whose rows are the struct Row.
type Of[Row any] struct {
	schema  Schema
	offsets []uintptr // of each column's field in Row
}

// Declare describes a table by the tags of Row's fields:
//
//	Seed  int32   `col:"seed,key" doc:"the random seed"`
//	Value float32 `col:"value" doc:"the activation"`
//
// A field is a bool, a sized integer, a float or a string. Embedded structs
// are flattened, and `col:"-"` leaves a field out. Declare panics on any other field.
func Declare[Row any](name, doc string) Of[Row] {
	t := Of[Row]{schema: Schema{Name: name, Doc: doc}}
	t.addFields(reflect.TypeFor[Row](), 0)
	if err := t.schema.checkNames(); err != nil {
		panic(fmt.Sprintf("table %s: %v", name, err))
	}
	return t
}

func (t *Of[Row]) addFields(row reflect.Type, base uintptr) {
	for f := range row.Fields() {
		name, option, _ := strings.Cut(f.Tag.Get("col"), ",")
		columnType := typeOf(f.Type.Kind())
		switch {
		case name == "-":
		case f.Anonymous && f.Type.Kind() == reflect.Struct:
			t.addFields(f.Type, base+f.Offset)
		case name == "" || option != "" && option != "key":
			panic(fmt.Sprintf(`table %s: field %s needs the tag col:"NAME" or col:"NAME,key"`, t.schema.Name, f.Name))
		case columnType == 0:
			panic(fmt.Sprintf("table %s: field %s is a %s, not a bool, sized integer, float or string", t.schema.Name, f.Name, f.Type))
		default:
			t.schema.Fields = append(t.schema.Fields, Field{name, columnType, option == "key", f.Tag.Get("doc")})
			t.offsets = append(t.offsets, base+f.Offset)
		}
	}
}

// Name returns the table's name.
func (t Of[Row]) Name() string { return t.schema.Name }

// Schema describes the table.
func (t Of[Row]) Schema() Schema {
	schema := t.schema
	schema.Fields = slices.Clone(schema.Fields)
	return schema
}

// Table copies rows into columns.
func (t Of[Row]) Table(rows []Row) *Table {
	columns := make([]*Column, len(t.offsets))
	for i, f := range t.schema.Fields {
		columns[i] = collect(f, strideOver(rows, t.offsets[i]))
	}
	return &Table{columns}
}

// Encode returns the canonical file of the rows, in their order. A duplicate key is an error.
func (t Of[Row]) Encode(rows []Row) ([]byte, error) {
	data, err := t.Table(rows).Encode()
	if err != nil {
		return nil, fmt.Errorf("table %s: %w", t.Name(), err)
	}
	return data, nil
}

// Decode reads the rows of a file, as [Parse] and then [Of.Rows] do.
func (t Of[Row]) Decode(data []byte) ([]Row, error) {
	parsed, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("table %s: %w", t.Name(), err)
	}
	return t.Rows(parsed)
}

// Rows binds columns by name and ignores any others. Numbers of another type
// are converted if no value changes. A null is an error.
func (t Of[Row]) Rows(from *Table) ([]Row, error) {
	columns := make([]*Column, len(t.offsets))
	for i, f := range t.schema.Fields {
		var err error
		if columns[i], err = from.bind(f); err != nil {
			return nil, fmt.Errorf("table %s: %w", t.Name(), err)
		}
	}
	rows := make([]Row, from.Len())
	for start := 0; start < len(rows); start += blockRows {
		block := rows[start:min(start+blockRows, len(rows))]
		for i, c := range columns {
			spread(strideOver(block, t.offsets[i]), c, start)
		}
	}
	return rows, nil
}

func (t *Table) bind(f Field) (*Column, error) {
	c := t.Column(f.Name)
	switch {
	case c == nil:
		return nil, fmt.Errorf("column %q is missing; the columns are %q", f.Name, t.Schema().Names())
	case c.HasNulls():
		return nil, fmt.Errorf("column %q has no value in row %d", f.Name, slices.Index(c.null, true)+1)
	case c.Type == f.Type:
		return c, nil
	case !c.Type.IsNumber() || !f.Type.IsNumber():
		return nil, fmt.Errorf("column %q is of type %s, not %s", f.Name, c.Type, f.Type)
	}
	out, row := c.asNumbers(f.Type)
	if out == nil {
		return nil, fmt.Errorf("column %q: %s in row %d does not fit type %s", f.Name, c.Text(row), row+1, f.Type)
	}
	return out, nil
}

// asNumbers converts a numeric column to another numeric type, or gives nil and the first row that would change.
func (c *Column) asNumbers(t Type) (out *Column, misfit int) {
	field := c.Field
	field.Type = t
	out = blank(field, nil, c.Len())
	out.null = c.null
	for row := range c.Len() {
		word, exact := t.Convert(c.Type, c.Word(row))
		if out.store(row, []uint64{word}); !exact || out.Word(row) != word {
			return nil, row
		}
	}
	return out, 0
}

// Convert turns a word of another numeric type into a word of t's kind (signed,
// unsigned or float), and reports whether it stands for the same number.
func (t Type) Convert(from Type, word uint64) (converted uint64, exact bool) {
	x := from.Float(word)
	switch {
	case t.IsFloat() && from.IsFloat():
		return word, true
	case t.IsFloat():
		back, exact := from.Convert(t, floatWord(x))
		return floatWord(x), exact && back == word
	case !from.IsFloat():
		return word, t.IsSigned() == from.IsSigned() || int64(word) >= 0
	case t.IsSigned():
		return uint64(int64(x)), x == math.Trunc(x) && -0x1p63 <= x && x < 0x1p63
	}
	return uint64(x), x == math.Trunc(x) && 0 <= x && x < 0x1p64
}

// stride addresses one field in each element of a slice.
type stride struct {
	base         unsafe.Pointer
	offset, step uintptr
	rows         int
}

func strideOver[Row any](rows []Row, offset uintptr) stride {
	return stride{unsafe.Pointer(unsafe.SliceData(rows)), offset, unsafe.Sizeof(rows[0]), len(rows)}
}

func (s stride) at(row int) unsafe.Pointer { return unsafe.Add(s.base, s.offset+uintptr(row)*s.step) }

func (s stride) bytes(row, width int) []byte { return unsafe.Slice((*byte)(s.at(row)), width) }

// collect copies a field of each row into a new column.
func collect(f Field, s stride) *Column {
	width := f.Type.width()
	c := &Column{Field: f, data: make([]byte, s.rows*width), width: width}
	if f.Type != Label {
		for row := range s.rows {
			copy(c.data[row*width:], s.bytes(row, width))
		}
		return c
	}
	var coder labelCoder
	codes := view[uint32](c.data)
	for row := range codes {
		if label := *(*string)(s.at(row)); row > 0 && label == *(*string)(s.at(row - 1)) {
			codes[row] = codes[row-1]
		} else {
			codes[row] = coder.code(label)
		}
	}
	c.labels = coder.labels
	return c.withLabels(sortedSet(c.labels))
}

// spread copies at most blockRows values, from start on, into a field of each row.
func spread(s stride, c *Column, start int) {
	if c.Type != Label {
		for row := range s.rows {
			copy(s.bytes(row, c.width), c.data[(start+row)*c.width:])
		}
		return
	}
	var words [blockRows]uint64
	c.Words(words[:s.rows], start)
	for row, word := range words[:s.rows] {
		*(*string)(s.at(row)) = c.labels[word]
	}
}
