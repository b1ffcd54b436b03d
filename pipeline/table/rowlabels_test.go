package table_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"example.org/repro/pipeline/table"
)

// pandasFile has the column k, then the stored levels of an index, each in JSON, and metadata as pyarrow writes it.
func pandasFile(indexColumns string, levels ...string) []byte {
	var fields []arrow.Field
	var arrays []arrow.Array
	for i, values := range append([]string{`["a","b"]`}, levels...) {
		field := arrow.Field{Name: "k", Type: arrow.PrimitiveTypes.Int64}
		if i > 0 {
			field.Name = fmt.Sprintf("__index_level_%d__", i-1)
		}
		if strings.Contains(values, `"`) {
			field.Type = arrow.BinaryTypes.String
		}
		a, _, err := array.FromJSON(memory.DefaultAllocator, field.Type, strings.NewReader(values))
		fields, arrays = append(fields, field), append(arrays, must(a, err))
	}
	metadata := arrow.MetadataFrom(map[string]string{"pandas": `{"index_columns": [` + indexColumns + `], "attributes": {"fit": NaN}}`})
	schema := arrow.NewSchema(fields, &metadata)
	var file seekBuffer
	w := must(ipc.NewFileWriter(&file, ipc.WithSchema(schema)))
	return must(&file, errors.Join(w.Write(array.NewRecord(schema, arrays, 2)), w.Close())).Bytes()
}

func TestRowLabelsAreKeptAndRowNumbersDropped(t *testing.T) {
	const one, two = `"__index_level_0__"`, `"__index_level_0__", "__index_level_1__"`
	span := func(name string, start, stop, step int) string {
		return fmt.Sprintf(`{"kind": "range", "name": %s, "start": %d, "stop": %d, "step": %d}`, name, start, stop, step)
	}
	for i, c := range []struct {
		file      []byte
		key, want string
	}{
		{pandasFile(one, `["cat","dog"]`), "", "row_label=cat,dog k=a,b"},
		{pandasFile(one, `["cat","dog"]`), "k", "row_label=cat,dog k=a,b"},
		{pandasFile(one, `["cat","dog"]`), "__index_level_0__", "k=a,b __index_level_0__=cat,dog"},
		{pandasFile(one, `["a","b"]`), "", "k=a,b"},
		{pandasFile(one, `[0,1]`), "", "k=a,b"},
		{pandasFile(one, `[0,1]`), "row_label", "row_label=0,1 k=a,b"},
		{pandasFile(one, `[7,3]`), "", "row_label=7,3 k=a,b"},
		{pandasFile(one, `[7,3]`), "k", "k=a,b"},
		{pandasFile(one, `[-1,1]`), "k", "row_label=-1,1 k=a,b"},
		{pandasFile(two, `[10,20]`, `["x","y"]`), "k", "row_label=10,20 row_label_2=x,y k=a,b"},
		{pandasFile(two, `[10,20]`, `[0,0]`), "k", "row_label=10,20 k=a,b"},
		{pandasFile(span("null", 0, 2, 1)), "", "k=a,b"},
		{pandasFile(span("null", 5, 1, -2)), "", "row_label=5,3 k=a,b"},
		{pandasFile(span("null", 5, 50, 1)), "", "k=a,b"},
		{pandasFile(span("0", 0, 2, 1)), "", "0=0,1 k=a,b"},
		{pandasFile(span(`"k"`, 0, 2, 1)), "k", "row_label=0,1 k=a,b"},
		{pandasFile(span(`"seed"`, 1, 3, 1)+", "+one, `["x","y"]`), "", "row_label=x,y seed=1,2 k=a,b"},
		{pandasFile(span(`"seed"`, 1, 4, 1)), "", `pandas' index "seed" was made for another number of rows`},
		{pandasFile(span(`"seed"`, 1, 2, 1)), "", `pandas' index "seed" was made for another number of rows`},
	} {
		data, err := table.Import(c.file, strings.Fields(c.key))
		got, _, _ := strings.Cut(fmt.Sprint(err), ", so")
		if err == nil {
			var columns []string
			for _, column := range must(table.Parse(data)).Columns {
				columns = append(columns, column.Name+"="+column.Text(0)+","+column.Text(1))
			}
			got = strings.Join(columns, " ")
		}
		if got != c.want {
			t.Errorf("case %d gives %s, want %s", i+1, got, c.want)
		}
	}
}
