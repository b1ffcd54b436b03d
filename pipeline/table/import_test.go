package table_test

import (
	"bytes"
	"math"
	"os"
	"testing"

	"example.org/repro/pipeline/table"
)

var foreignFiles = []string{"pandas_lz4", "pandas_index", "polars", "polars_lz4", "polars_zstd", "pyarrow_delta", "r"}

func foreign(name string) []byte { return must(os.ReadFile("testdata/" + name + ".arrow")) }

func nullAt(row int) []bool {
	null := make([]bool, 4)
	null[row] = true
	return null
}

// foreignTable is what testdata/write.py and write.R write.
func foreignTable(seed *table.Column) *table.Table {
	return must(table.New([]*table.Column{
		seed,
		table.NewColumn("type", []string{"word", "acronym", "word", "hidden"}, nullAt(3)),
		table.NewColumn("item", []string{"été", "a text of more than twelve bytes", "", ""}, nullAt(2)),
		table.NewColumn("value", []float64{0.5, 99, math.Inf(-1), -2}, nullAt(1)),
		table.NewColumn("ok", []bool{true, false, true, true}, nullAt(2)),
	}, []string{"seed"}))
}

func TestForeignFilesBecomeTheSameBytes(t *testing.T) {
	for _, name := range foreignFiles {
		seed := table.NewColumn("seed", []int64{1, 2, 3, 4}, nil)
		if name == "r" {
			seed = table.NewColumn("seed", []int32{1, 2, 3, 4}, nil)
		}
		got, err := table.Import(foreign(name), []string{"seed"})
		if err != nil || !bytes.Equal(got, must(foreignTable(seed).Encode())) {
			t.Errorf("%s is not canonical: %v", name, err)
		}
	}
}

func TestImportErrors(t *testing.T) {
	for _, c := range []struct{ file, key, want string }{
		{"bad_timestamp", "when", `column "when" has the unsupported type timestamp`},
		{"bad_list", "many", `column "many" has the unsupported type list`},
		{"bad_cut", "bin", "astype(str)"},
		{"bad_stream", "seed", "Arrow stream"},
		{"r", "sead", `key column "sead" is missing`},
		{"r", "ok", `key column "ok" has no value in row 3`},
	} {
		_, err := table.Import(foreign(c.file), []string{c.key})
		wantError(t, err, c.want)
	}
	_, err := table.Import(must(everyTypes.Encode(everyRows(3))), []string{"network"})
	wantError(t, err, `duplicate key: rows 1 and 3 both have network = "control"`)
	_, err = table.Import([]byte("seed,value\n1,2\n"), nil)
	wantError(t, err, "not an Arrow IPC file")
}

func TestAColumnOfNoneIsMissingNumbers(t *testing.T) {
	none := func(name string) *table.Column { return table.NewColumn(name, []float64{0, 0}, []bool{true, true}) }
	got, err := table.Import(foreign("pandas_null"), nil)
	if err != nil || !bytes.Equal(got, encode(none("none"), none("coded"), table.NewColumn("x", []int64{1, 2}, nil))) {
		t.Errorf("the file is not canonical: %v", err)
	}
}

func TestNewErrors(t *testing.T) {
	one, two := table.NewColumn("a", []int8{1}, nil), table.NewColumn("b", []int8{1, 2}, nil)
	for want, columns := range map[string][]*table.Column{"no columns": nil, "two columns are named": {one, one}, "has 2 rows": {one, two}} {
		_, err := table.New(columns, nil)
		wantError(t, err, want)
	}
}
