package table_test

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/google/go-cmp/cmp"

	"example.org/repro/results/table"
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
