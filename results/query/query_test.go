package query_test

import (
	"io"
	"math"
	"strings"
	"testing"

	"example.org/repro/pipeline/table"
	"example.org/repro/pipeline/tabletext"
	"example.org/repro/results/query"
)

var sample = &table.Table{Columns: []*table.Column{
	table.NewColumn("row", []string{"a", "b", "c", "d"}, nil),
	table.NewColumn("bins.counts", []string{"[2,4]", "[5]", "", "[2,4]"}, []bool{false, false, true, false}),
	table.NewColumn("value", []float32{0.1, float32(math.NaN()), 0, -2}, []bool{false, false, true, false}),
	table.NewColumn("id", []int64{1 << 53, 1<<53 + 1, 0, -1}, nil),
	table.NewColumn("right", []bool{true, false, false, true}, nil),
}}

func TestConditionsKeepExactlyTheirRows(t *testing.T) {
	for conditions, want := range map[string]string{
		"row=b":                        "b",
		"row == d, a":                  "ad",
		"row!=a,b":                     "cd",
		"bins.counts=[2,4]":            "ad",
		`bins.counts="[2,4]",[5]`:      "abd",
		"bins.counts!=[2,4]":           "bc",
		"value=0.1":                    "a",
		"value=0":                      "",
		"value=NaN":                    "b",
		"value<0.1":                    "d",
		"value<=0.1":                   "ad",
		"value>-2":                     "a",
		"value>=-Inf":                  "ad",
		"id=9007199254740993":          "b",
		"id<0.5":                       "cd",
		"right=TRUE":                   "ad",
		"right=true & id>0 & value!=7": "a",
	} {
		picked, err := query.Select(sample, strings.Split(conditions, " & "), []string{"row"})
		if err != nil {
			t.Errorf("%s: %v", conditions, err)
			continue
		}
		got := ""
		for row := range picked.Len() {
			got += picked.Columns[0].Text(row)
		}
		if got != want {
			t.Errorf("%s keeps the rows %q, want %q", conditions, got, want)
		}
	}
}

func TestColumnsComeInTheOrderAskedFor(t *testing.T) {
	picked, err := query.Select(sample, nil, []string{"value, row", "row,id"})
	if got := strings.Join(picked.Schema().Names(), " "); err != nil || got != "value row id" || picked.Len() != 4 {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for condition, want := range map[string]string{
		"row":             "expected a column",
		"row!b":           "expected a column",
		"valeu=1":         `did you mean "value"`,
		"bins.counts!=5]": `did you mean "[5]"`,
		"value=high":      "expected a number",
		"value<1,2":       "expected a number",
		"value<nan":       "NaN",
		"row<b":           "column of numbers",
		"right=maybe":     "true or false",
	} {
		if _, err := query.Select(sample, []string{condition}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", condition, err, want)
		}
	}
}

func FuzzSelect(f *testing.F) {
	f.Add(`bins.counts!="[2,4]",[5]`, "row,value")
	f.Add("value>=1e-3", "")
	f.Fuzz(func(t *testing.T, condition, columns string) {
		picked, err := query.Select(sample, []string{condition}, []string{columns})
		if err == nil && (picked.Len() > sample.Len() || tabletext.CSV(io.Discard, picked) != nil) {
			t.Errorf("got %d rows, or a table that cannot be written", picked.Len())
		}
	})
}
