package table_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/google/go-cmp/cmp"

	"example.org/repro/pipeline/table"
)

type network string

type Instance struct {
	Seed    int32   `col:"seed,key" doc:"the seed"`
	Network network `col:"network,key"`
}

type everyType struct {
	Flag bool `col:"flag"`
	Instance
	I8      int8    `col:"i8"`
	I16     int16   `col:"i16"`
	I64     int64   `col:"i64"`
	U8      uint8   `col:"u8"`
	U16     uint16  `col:"u16"`
	U32     uint32  `col:"u32"`
	U64     uint64  `col:"u64"`
	F32     float32 `col:"f32"`
	F64     float64 `col:"f64"`
	Text    string  `col:"text"`
	Scratch []int   `col:"-"`
}

var everyTypes = table.Declare[everyType]("every", "all types")

func everyRows(n int) []everyType {
	rows := make([]everyType, n)
	for i := range rows {
		rows[i] = everyType{i%3 == 0, Instance{int32(i / 2), []network{"control", "alpha"}[i%2]},
			int8(-i), int16(-i), math.MinInt64 + int64(i), uint8(i), uint16(i), math.MaxUint32 - uint32(i),
			math.MaxUint64 - uint64(i), float32(i) / 10, float64(i) / 3, fmt.Sprint("é", n-i), nil}
	}
	return rows
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func TestRoundTripAtEachIndexWidth(t *testing.T) {
	for n, index := range map[int]string{0: "int8", 1: "int8", 128: "int8", 129: "int16", 32768: "int16", 32769: "int32"} {
		rows := everyRows(n)
		data := must(everyTypes.Encode(rows))
		if got := must(everyTypes.Decode(data)); fmt.Sprint(got) != fmt.Sprint(rows) {
			t.Errorf("%d rows came back changed", n)
		}
		reader := must(ipc.NewFileReader(bytes.NewReader(data)))
		record := must(reader.Record(0))
		if got := record.Column(12).DataType().String(); !strings.Contains(got, "indices="+index) {
			t.Errorf("%d labels: type %s, want an index of %s", n, got, index)
		}
		if _, count, err := table.Describe(data); count != n || err != nil {
			t.Errorf("Describe gives %d rows and %v, want %d", count, err, n)
		}
	}
}

func TestArrowReadsWhatWeWrite(t *testing.T) {
	reader := must(ipc.NewFileReader(bytes.NewReader(must(everyTypes.Encode(everyRows(4))))))
	var got []string
	for _, column := range must(reader.Record(0)).Columns() {
		got = append(got, column.ValueStr(3))
	}
	want := []string{"true", "1", "alpha", "-3", "-3", "-9223372036854775805", "3", "3", "4294967292", "18446744073709551612", "0.3", "1", "é1"}
	if d := cmp.Diff(want, got); d != "" {
		t.Error(d)
	}
	if got := reader.Schema().Metadata().String(); got != `["repro.key": "[\"seed\",\"network\"]"]` {
		t.Errorf("metadata is %s", got)
	}
}

// Golden files hold these bytes, so they must not change with the platform or a library.
func TestBytesArePinned(t *testing.T) {
	const want = "d04d4baeaf267712b2dc9197bfd9d7e7ded2397c1a007fac46893c5d6340a90d"
	if got := fmt.Sprintf("%x", sha256.Sum256(must(everyTypes.Encode(everyRows(200))))); got != want {
		t.Errorf("the file's hash is %s, want %s", got, want)
	}
}

func TestEveryNaNHasTheSameBytes(t *testing.T) {
	encode := func(f32 uint32, f64 uint64) []byte {
		return must(everyTypes.Encode([]everyType{{F32: math.Float32frombits(f32), F64: math.Float64frombits(f64)}}))
	}
	if !bytes.Equal(encode(0x7fc00000, 0x7ff8000000000001), encode(0xff800123, 0xfff8000000000000)) {
		t.Error("the bits of a NaN reached the file")
	}
	if bytes.Equal(encode(0, 0), encode(1<<31, 0)) {
		t.Error("the sign of zero was lost")
	}
}

func TestEncodeErrors(t *testing.T) {
	rows := everyRows(3000)
	rows[2999].Instance = rows[4].Instance
	_, err := everyTypes.Encode(rows)
	wantError(t, err, `table every: duplicate key: rows 5 and 3000 both have seed = 2, network = "control"`)
	_, err = everyTypes.Encode([]everyType{{Text: "\xff"}})
	wantError(t, err, `column "text"`, "UTF-8")
}

func TestDecodeBindsByName(t *testing.T) {
	type row struct {
		X float32 `col:"x"`
		N uint8   `col:"n"`
	}
	decode := func(columns ...*table.Column) ([]row, error) {
		return table.Declare[row]("t", "").Decode(must(must(table.New(columns, nil)).Encode()))
	}
	x, n := table.Constant("x", 0.5), table.Constant("n", 3.0)
	if got := must(decode(n, table.Constant("extra", "a"), x)); got[0] != (row{0.5, 3}) {
		t.Errorf("got %v", got)
	}
	for want, columns := range map[string][]*table.Column{
		`column "n" is missing`:            {x},
		"0.1 in row 1 does not fit":        {table.Constant("x", 0.1), n},
		"16777217 in row 1 does not fit":   {table.Constant("x", int32(1<<24+1)), n},
		"256 in row 1 does not fit":        {x, table.Constant("n", int64(256))},
		"-1 in row 1 does not fit":         {x, table.Constant("n", int8(-1))},
		"NaN in row 1 does not fit":        {x, table.Constant("n", math.NaN())},
		"is of type label, not uint8":      {x, table.Constant("n", "3")},
		`column "n" has no value in row 1`: {x, table.NewColumn("n", []uint8{1}, []bool{true})},
	} {
		_, err := decode(columns...)
		wantError(t, err, want)
	}
}

func TestDeclareRefusesAFieldItWouldLose(t *testing.T) {
	type untagged struct{ X int32 }
	type unsized struct {
		X int `col:"x"`
	}
	for want, declare := range map[string]func(){
		"needs the tag": func() { table.Declare[untagged]("t", "") },
		"sized integer": func() { table.Declare[unsized]("t", "") },
	} {
		func() {
			defer func() { wantError(t, fmt.Errorf("%v", recover()), want) }()
			declare()
		}()
	}
}
