package table_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"runtime/metrics"
	"slices"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"example.org/repro/pipeline/table"
)

func sampleFiles() [][]byte {
	files := [][]byte{must(everyTypes.Encode(everyRows(5))), foreign("pandas_null")}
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
		var err error
		allocated := allocatedBy(func() { _, err = table.Parse(data) })
		wantError(t, err, want)
		if allocated > 16<<20 {
			t.Errorf("a claim of %d bytes allocated %d", claimed, allocated)
		}
	}
}

// A column of type null takes no space in a file, however long it claims to be.
func TestManyNullsInASmallFileAreRefused(t *testing.T) {
	schema := arrow.NewSchema([]arrow.Field{{Name: "x", Type: arrow.Null}}, nil)
	for rows, ok := range map[int]bool{1_000_000: true, 100_000_000: false} {
		var file seekBuffer
		w := must(ipc.NewFileWriter(&file, ipc.WithSchema(schema)))
		must(w, errors.Join(w.Write(array.NewRecord(schema, []arrow.Array{array.NewNull(rows)}, int64(rows))), w.Close()))
		if _, err := table.Parse(file.Bytes()); (err == nil) != ok {
			t.Errorf("%d nulls in %d bytes give %v", rows, file.Len(), err)
		}
	}
}

func allocatedBy(work func()) uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	before := sample[0].Value.Uint64()
	work()
	metrics.Read(sample)
	return sample[0].Value.Uint64() - before
}

func FuzzParse(f *testing.F) {
	for _, file := range sampleFiles() {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		// Whatever the file's size, zstd may take a window of 128 MiB, and LZ4 two blocks of 8.
		if allocated := allocatedBy(func() { _, _ = table.Parse(data) }); allocated > uint64(160<<20+4096*len(data)) {
			t.Fatalf("%d bytes allocated %d", len(data), allocated)
		}
		if checkSafe(t, data) {
			if canonical, err := table.Import(data, nil); err == nil {
				must(table.Parse(canonical))
			}
		}
	})
}
