package table

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/apache/arrow/go/v17/arrow/memory"
)

const (
	batchRows = 1 << 20
	// keyMetadata names the schema metadata that lists the key columns in JSON.
	keyMetadata = "repro.key"
)

// writer writes every file. It copies rows into batches of one size, so the
// bytes do not depend on how the rows arrive.
type writer struct {
	file         *ipc.FileWriter
	schema       *arrow.Schema
	dictionaries []*array.Data
	batch        []*Column
	filled       int
}

func newWriter(out io.Writer, schema Schema, labels [][]string, rows int) (*writer, error) {
	if rows > MaxRows {
		return nil, fmt.Errorf("the table has %d rows; the limit is %d", rows, MaxRows)
	}
	w := &writer{dictionaries: make([]*array.Data, len(labels))}
	fields := make([]arrow.Field, len(labels))
	for i, f := range schema.Fields {
		c := blank(f, labels[i], min(rows, batchRows))
		w.batch = append(w.batch, c)
		fields[i] = arrow.Field{Name: f.Name, Type: arrowType(f.Type), Nullable: true}
		if f.Type == Label {
			fields[i].Type = &arrow.DictionaryType{IndexType: arrowType(indexType(c.width)), ValueType: fields[i].Type}
			var err error
			if w.dictionaries[i], err = stringData(labels[i]); err != nil {
				return nil, fmt.Errorf("column %q: %w", f.Name, err)
			}
		}
	}
	key, err := json.Marshal(append([]string{}, schema.Key()...))
	if err != nil {
		return nil, err
	}
	metadata := arrow.NewMetadata([]string{keyMetadata}, []string{string(key)})
	w.schema = arrow.NewSchema(fields, &metadata)
	w.file, err = ipc.NewFileWriter(&positionWriter{Writer: out}, ipc.WithSchema(w.schema), ipc.WithAllocator(memory.NewGoAllocator()))
	return w, err
}

// write appends rows, whose labels must be in the writer's dictionaries.
func (w *writer) write(columns []*Column) error {
	for from, rows := 0, columns[0].Len(); from < rows; {
		if w.filled == batchRows {
			if err := w.flush(); err != nil {
				return err
			}
		}
		n := min(rows-from, batchRows-w.filled)
		for i, c := range columns {
			copyRows(w.batch[i], w.filled, c, from, n)
		}
		w.filled += n
		from += n
	}
	return nil
}

func (w *writer) flush() error {
	rows := w.filled
	arrays := make([]arrow.Array, len(w.batch))
	for i, c := range w.batch {
		buffers := make([]*memory.Buffer, 2)
		nulls := 0
		if c.null != nil && slices.Contains(c.null[:rows], true) {
			c.setNull(c.null)
			valid, count := packBits(rows, func(row int) bool { return !c.null[row] })
			buffers[0], nulls = memory.NewBufferBytes(valid), rows-count
		}
		c.null = nil
		values := c.data[:rows*c.width]
		if c.Type == Bool {
			values, _ = packBits(rows, c.Bool)
		}
		buffers[1] = memory.NewBufferBytes(values)
		if dataType := w.schema.Field(i).Type; c.Type == Label {
			arrays[i] = array.MakeFromData(array.NewDataWithDictionary(dataType, rows, buffers, nulls, 0, w.dictionaries[i]))
		} else {
			arrays[i] = array.MakeFromData(array.NewData(dataType, rows, buffers, nil, nulls, 0))
		}
	}
	w.filled = 0
	return w.file.Write(array.NewRecord(w.schema, arrays, int64(rows)))
}

// close writes the last batch, which an empty table has too, and the footer.
func (w *writer) close() error {
	if err := w.flush(); err != nil {
		return err
	}
	return w.file.Close()
}

func packBits(n int, isSet func(int) bool) (bitmap []byte, count int) {
	bitmap = make([]byte, (n+7)/8)
	for i := range n {
		if isSet(i) {
			bitmap[i/8] |= 1 << (i % 8)
			count++
		}
	}
	return bitmap, count
}

func stringData(labels []string) (*array.Data, error) {
	offsets := make([]byte, 4*(len(labels)+1))
	var text []byte
	for i, label := range labels {
		if !utf8.ValidString(label) {
			return nil, fmt.Errorf("%q is not valid UTF-8", label)
		}
		if text = append(text, label...); len(text) > math.MaxInt32 {
			return nil, errors.New("the distinct labels exceed the limit of 2 GiB")
		}
		view[int32](offsets)[i+1] = int32(len(text))
	}
	buffers := []*memory.Buffer{nil, memory.NewBufferBytes(offsets), memory.NewBufferBytes(text)}
	return array.NewData(arrowType(Label), len(labels), buffers, nil, 0, 0), nil
}

func arrowType(t Type) arrow.DataType {
	p := &arrow.PrimitiveTypes
	return [...]arrow.DataType{nil, arrow.FixedWidthTypes.Boolean, p.Int8, p.Int16, p.Int32, p.Int64,
		p.Uint8, p.Uint16, p.Uint32, p.Uint64, p.Float32, p.Float64, arrow.BinaryTypes.String}[t]
}

// positionWriter lets Arrow, which seeks only to learn its position, write to any stream.
type positionWriter struct {
	io.Writer
	position int64
}

func (w *positionWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	w.position += int64(n)
	return n, err
}

func (w *positionWriter) Seek(offset int64, whence int) (int64, error) {
	if offset != 0 || whence != io.SeekCurrent {
		return 0, errors.ErrUnsupported
	}
	return w.position, nil
}
