package table_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"runtime"
	"slices"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"example.org/repro/pipeline/table"
)

func sampleFiles() [][]byte {
	files := [][]byte{must(everyTypes.Encode(everyRows(5)))}
	for _, name := range foreignFiles {
		files = append(files, foreign(name))
	}
	return files
}

// checkSafe demands that a file be refused, or be sound in every cell and have a stable canonical form.
func checkSafe(t *testing.T, data []byte) (parsed bool) {
	t.Helper()
	before := bytes.Clone(data)
	got, err := table.Parse(data)
	if !bytes.Equal(data, before) {
		t.Fatal("Parse changed its input")
	}
	if err != nil {
		return false
	}
	if _, rows, err := table.Describe(data); err != nil || rows != got.Len() {
		t.Fatalf("Describe gives %d rows and %v, but Parse %d", rows, err, got.Len())
	}
	for _, c := range got.Columns {
		for row := range got.Len() {
			if text := c.Text(row); c.IsNull(row) && (text != "" || c.Word(row) != 0) {
				t.Fatalf("a null has the value %q, %d", text, c.Word(row))
			}
		}
	}
	if canonical, err := got.Encode(); err == nil && !bytes.Equal(canonical, must(must(table.Parse(canonical)).Encode())) {
		t.Fatal("the canonical form is not stable")
	}
	return true
}

func TestEveryFlippedByteIsSafe(t *testing.T) {
	for _, file := range sampleFiles() {
		refused := 0
		for i := range file {
			for _, mask := range []byte{1 << (i % 7), 0xff} {
				file[i] ^= mask
				if !checkSafe(t, file) {
					refused++
				}
				file[i] ^= mask
			}
		}
		if refused == 0 || !checkSafe(t, file) {
			t.Errorf("%d flips were refused; want some, and the whole file accepted", refused)
		}
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	for _, file := range sampleFiles() {
		for size := range file {
			if _, err := table.Parse(file[:size]); err == nil || size > 6 && !errors.Is(err, table.ErrDamaged) {
				t.Fatalf("%d of %d bytes give %v", size, len(file), err)
			}
			checkSafe(t, slices.Concat(file[:size/2], file[size:]))
		}
	}
}

// seekBuffer is enough of a file for Arrow's writer, which only asks for its position.
type seekBuffer struct{ bytes.Buffer }

func (b *seekBuffer) Seek(int64, int) (int64, error) { return int64(b.Len()), nil }

func TestAFalseSizeAllocatesLittle(t *testing.T) {
	const rows = 12345
	column := array.NewInt8Data(array.NewData(arrow.PrimitiveTypes.Int8, rows, []*memory.Buffer{nil, memory.NewBufferBytes(make([]byte, rows))}, nil, 0, 0))
	schema := arrow.NewSchema([]arrow.Field{{Name: "x", Type: column.DataType()}}, nil)
	var file seekBuffer
	w := must(ipc.NewFileWriter(&file, ipc.WithSchema(schema), ipc.WithLZ4()))
	must(w, errors.Join(w.Write(array.NewRecord(schema, []arrow.Array{column}, rows)), w.Close()))
	data := file.Bytes()
	size := data[bytes.Index(data, []byte("\x04\x22\x4d\x18"))-8:] // precedes the LZ4 frame

	for claimed, want := range map[uint64]string{1 << 29: "cannot be decompressed", 1 << 31: "limit of 1 GiB", 1 << 63: "negative"} {
		binary.LittleEndian.PutUint64(size, claimed)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := table.Parse(data)
		runtime.ReadMemStats(&after)
		wantError(t, err, want)
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 16<<20 {
			t.Errorf("a claim of %d bytes allocated %d", claimed, allocated)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, file := range sampleFiles() {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if checkSafe(t, data) {
			if canonical, err := table.Import(data, nil); err == nil {
				must(table.Parse(canonical))
			}
		}
	})
}
