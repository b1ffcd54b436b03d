package tabletext_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.org/repro/pipeline/table"
	"example.org/repro/pipeline/tabletext"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func build(columns ...*table.Column) *table.Table { return must(table.New(columns, nil)) }

func text(write func(io.Writer, *table.Table) error, t *table.Table) string {
	var out strings.Builder
	return must(&out, write(&out, t)).String()
}

func sample() *table.Table {
	null := []bool{false, false, false, true}
	return build(
		table.NewColumn("item", []string{"=1+1", "日本", "a,\"b\"\x1b[2J", "gone"}, null),
		table.NewColumn("value", []float32{0.1, float32(math.NaN()), float32(math.Inf(-1)), 7}, null),
		table.NewColumn("@n", []int16{-1, 200, 3, 4}, nil),
		table.NewColumn("ok", []bool{true, false, true, false}, nil))
}

func TestFormats(t *testing.T) {
	for _, c := range []struct {
		write func(io.Writer, *table.Table) error
		want  string
	}{
		{tabletext.Aligned, `item          value   @n  ok
=1+1            0.1   -1  true
日本            NaN  200  false
a,"b"\x1b[2J   -Inf    3  true
null           null    4  false
`},
		{tabletext.CSV, "item,value,'@n,ok\n'=1+1,0.1,-1,true\n日本,NaN,200,false\n\"a,\"\"b\"\"\x1b[2J\",-Inf,3,true\n,,4,false\n"},
		{tabletext.PlainCSV, "item,value,@n,ok\n=1+1,0.1,-1,true\n日本,NaN,200,false\n\"a,\"\"b\"\"\x1b[2J\",-Inf,3,true\n,,4,false\n"},
		{tabletext.JSON, `[
{"item":"=1+1","value":0.1,"@n":-1,"ok":true},
{"item":"日本","value":"NaN","@n":200,"ok":false},
{"item":"a,\"b\"\u001b[2J","value":"-Inf","@n":3,"ok":true},
{"item":null,"value":null,"@n":4,"ok":false}
]
`},
	} {
		if d := cmp.Diff(c.want, text(c.write, sample())); d != "" {
			t.Error(d)
		}
		if err := c.write(fullDisk{}, sample()); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("a failed write gives %v", err)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestFormulasStayText(t *testing.T) {
	got := text(tabletext.CSV, build(table.NewColumn("w", []string{"+a", "-a", " =a", "\t@a", "'=a", "'tis", "a;=b", "a-b"}, nil)))
	if want := "w\n'+a\n'-a\n' =a\n\"'\t@a\"\n''=a\n'tis\n\"a;=b\"\na-b\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPrintable(t *testing.T) {
	if got, want := tabletext.Printable("é\n\x7f\u009b\u202e\xff'"), `é\n\x7f\u009b\u202e\ufffd'`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCSVLosesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := []string{"NA", "nan", "null", "TRUE", "007", "12", "", " a ", "a\nb", "=a"}
	const rows = 5000
	ids, values, labels, null := make([]int64, rows), make([]float64, rows), make([]string, rows), make([]bool, rows)
	for i := range rows {
		ids[i], values[i] = random.Int64(), math.Float64frombits(random.Uint64())
		labels[i], null[i] = words[random.IntN(len(words))], random.IntN(9) == 0
	}
	values[0], null[0] = math.Copysign(0, -1), false
	want := build(table.NewColumn("id", ids, nil), table.NewColumn("x", values, null), table.NewColumn("w", labels, null))
	got := must(tabletext.ReadCSV([]byte(text(tabletext.PlainCSV, want)), nil))
	if !bytes.Equal(must(got.Encode()), must(want.Encode())) {
		t.Error("the table came back changed")
	}
}

func TestPandasAndRGiveTheSameTable(t *testing.T) {
	want := must(must(table.New([]*table.Column{
		table.NewColumn("seed", []int64{1, 100000, 3}, nil),
		table.NewColumn("word", []string{"NA", "null", ""}, []bool{false, false, true}),
		table.NewColumn("bits", []string{"0101", "1100", "1111"}, nil),
		table.NewColumn("peak", []float64{2, math.Inf(-1), 0}, []bool{false, false, true}),
		table.NewColumn("ok", []bool{true, false, false}, []bool{false, false, true}),
	}, []string{"seed"})).Encode())
	for _, file := range []string{
		",seed,word,bits,peak,ok\r\n0,1,NA,0101,2.0,True\r\n1,100000,null,1100,-inf,False\r\n2,3,,1111,,\r\n",
		"\ufeff" + `"","seed","word","bits","peak","ok"
"1",1,"NA","0101",2,TRUE
"2",1e+05,"null","1100",-Inf,FALSE
"3",3,NA,"1111",NA,NA`,
	} {
		got := must(tabletext.ReadCSV([]byte(file), []string{"seed"}))
		if !bytes.Equal(must(got.Encode()), want) {
			t.Errorf("%q gives %s:\n%s", file, got.Schema(), text(tabletext.Aligned, got))
		}
	}
}

func TestFilesAsScriptsWriteThem(t *testing.T) {
	const clean = `{"k":"a","v":1.5}`
	for _, c := range []struct{ file, key, want string }{
		{`"k","v"|"a","1.5"`, "k", clean},
		{`"","k","v"|"0","a","1.5"`, "", clean},
		{`k, v|a, 1.5`, "k", clean},
		{`k  ,v|a  ,  1.5`, "k", clean},
		{`k,v,|a,1.5,`, "k", clean},
		{`k, v, |a, 1.5, `, "k", clean},
		{`k,v,`, "k", ""},
		{`k,v| a,1.5`, "", `{"k":" a","v":1.5}`},
		// Quotes that mean text.
		{`"k","id","w","ok"|"12","007","NA","True"`, "k", `{"k":"12","id":"007","w":"NA","ok":true}`},
		{`"id","v"|"12",1.5`, "", `{"id":"12","v":1.5}`},
		{`"","id"|"1","12"`, "", `{"id":"12"}`},
		// Row labels and row numbers.
		{`,k,v|7,a,1.5`, "k", clean},
		{`"","k","v"|"7","a",1.5`, "k", clean},
		{`"","k","v"|"a","a",1.5`, "", clean},
		{`,v|0,1.5`, "", `{"v":1.5}`},
		{`,v|1,1.5`, "", `{"row_label":1,"v":1.5}`},
		{`"","v"|"7",1.5`, "", `{"row_label":7,"v":1.5}`},
		{`"","v"|"cat",1.5`, "row_label", `{"row_label":"cat","v":1.5}`},
		{`,,row_label|cat,7,x`, "", `{"row_label_2":"cat","row_label_3":7,"row_label":"x"}`},
	} {
		got, err := tabletext.ReadCSV([]byte(strings.ReplaceAll(c.file, "|", "\n")), strings.Fields(c.key))
		if err != nil {
			t.Errorf("%s: %v", c.file, err)
		} else if rows := strings.Trim(text(tabletext.JSON, got), "[]\n"); rows != c.want {
			t.Errorf("%s gives %s, want %s", c.file, rows, c.want)
		}
	}
}

func TestColumnTypes(t *testing.T) {
	for cells, want := range map[string]table.Type{
		"1\n2": table.Float64, "NA": table.Float64, "": table.Float64, ".5\n1e-3": table.Float64, "9007199254740993": table.Int64,
		"1\nTRUE": table.Label, "1_000": table.Label, "0x1p2": table.Label, "1e999": table.Label, "infinity": table.Label,
		strings.Repeat("10", 20): table.Label, `"1"`: table.Label, "1\n\"\"": table.Float64,
	} {
		if got := must(tabletext.ReadCSV([]byte("x\n"+cells), nil)).Columns[0].Type; got != want {
			t.Errorf("%q is of type %s, want %s", cells, got, want)
		}
	}
}

func TestBadCSV(t *testing.T) {
	for file, want := range map[string]string{
		"":                     "header row",
		"k;x\n1;2,5\n":         "commas",
		"\"k\";\"x\"\n1;2,5\n": "commas",
		"k,x\n1,2\n3\n":        "line 3 has 1 cells",
		"k,x\n1,\"2\n":         "line 2",
		"k,k\n1,2\n":           `two columns are named "k"`,
		",k\n,mean\ncat,2\n":   "index=False",
		"k,,x\n1,2,3\n":        "column 2 has no name",
		"K,x\n1,2\n":           `key column "k" is missing`,
		"k\n1\n1\n":            "duplicate key",
		"k,x\n1,1\nNA,1\n":     "no value in row 2",
		"k\n\xff\n":            "line 2 is not valid UTF-8",
	} {
		parsed, err := tabletext.ReadCSV([]byte(file), []string{"k"})
		if err == nil {
			_, err = parsed.Encode()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want an error with %q", file, err, want)
		}
	}
}

func FuzzReadCSV(f *testing.F) {
	f.Add(text(tabletext.PlainCSV, sample()))
	f.Add(",a,b\n\n0,\"x\ny\",NA\n1,\"\",1e+05")
	f.Fuzz(func(t *testing.T, file string) {
		parsed, err := tabletext.ReadCSV([]byte(file), nil)
		if err != nil {
			return
		}
		must(table.Parse(must(parsed.Encode())))
		if out := text(tabletext.JSON, parsed); !json.Valid([]byte(out)) {
			t.Errorf("invalid JSON: %s", out)
		}
		if records := must(csv.NewReader(strings.NewReader(text(tabletext.CSV, parsed))).ReadAll()); len(records) != parsed.Len()+1 {
			t.Errorf("%d rows became %d records", parsed.Len(), len(records))
		}
		if out := text(tabletext.Aligned, parsed); strings.Count(out, "\n") != parsed.Len()+1 || strings.ContainsAny(out, "\x1b\r") {
			t.Errorf("control characters in %q", out)
		}
	})
}

func BenchmarkMillionRows(b *testing.B) {
	const rows = 1_000_000
	items, steps, values := make([]string, rows), make([]int32, rows), make([]float32, rows)
	for i := range rows {
		items[i], steps[i], values[i] = fmt.Sprint("item", i/50), int32(i%50), float32(math.Sin(float64(i)))
	}
	t := build(table.NewColumn("item", items, nil), table.NewColumn("step", steps, nil), table.NewColumn("value", values, nil))
	for name, write := range map[string]func(io.Writer, *table.Table) error{"Aligned": tabletext.Aligned, "CSV": tabletext.CSV, "JSON": tabletext.JSON} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(t, write(io.Discard, t))
			}
		})
	}
	file := []byte(text(tabletext.PlainCSV, t))
	b.Run("ReadCSV", func(b *testing.B) {
		for b.Loop() {
			must(tabletext.ReadCSV(file, []string{"item", "step"}))
		}
	})
}
