package tabletext

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.org/repro/pipeline/plaintext"
	"example.org/repro/pipeline/table"
)

// MaxCSVBytes is the size of the largest file that ReadCSV accepts.
const MaxCSVBytes = 1 << 30

// ReadCSV reads a comma-separated file with a header row, as pandas and R write
// it, and drops the unnamed row numbers that they put first. Encoding the table checks its keys.
//
// A column is Bool if it holds only TRUE and FALSE, and numeric if it holds
// only numbers; otherwise, or if its cells are quoted, it is text. Numbers are
// Float64, so that a column's type does not change when its values happen to
// be whole, except that whole numbers in the key or of 16 digits or more are Int64.
// Digits with a leading zero are text.
//
// An empty cell is missing. So is NA, except among unquoted text, where it is a word.
func ReadCSV(data []byte, key []string) (*table.Table, error) {
	if len(data) > MaxCSVBytes {
		return nil, errors.New("the file is larger than the limit of 1 GiB; write an Arrow file instead")
	}
	text, err := plaintext.Decode(data)
	if err != nil {
		return nil, err
	}
	raw, err := splitColumns(text)
	if err != nil {
		return nil, err
	}
	if first := raw[0]; first.name == "" {
		if slices.ContainsFunc(first.cells, func(cell string) bool { return classify(cell) != isInteger }) {
			return nil, errors.New("the first column has no name; name it, or leave it out (index=False in pandas, row.names = FALSE in R)")
		}
		raw = raw[1:]
	}
	columns := make([]*table.Column, len(raw))
	for i, c := range raw {
		columns[i] = c.typed(slices.Contains(key, c.name))
	}
	return table.New(columns, key)
}

// rawColumn is a column whose type is not yet known.
type rawColumn struct {
	name   string
	cells  []string
	quoted []bool
}

func splitColumns(text string) ([]rawColumn, error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.ReuseRecord, reader.FieldsPerRecord = true, -1
	header, err := reader.Read()
	switch {
	case errors.Is(err, io.EOF):
		return nil, errors.New("the file is empty; it needs a header row")
	case err != nil && strings.Contains(text, `";"`), len(header) == 1 && strings.ContainsAny(header[0], ";\t"):
		return nil, errors.New("the header is not separated by commas; use to_csv in pandas or write.csv in R")
	case err != nil:
		return nil, err
	case len(header) > table.MaxColumns:
		return nil, fmt.Errorf("the file has %d columns; the limit is %d", len(header), table.MaxColumns)
	}
	columns := make([]rawColumn, len(header))
	rows := min(strings.Count(text, "\n"), len(text)/len(header))
	for i, name := range header {
		columns[i] = rawColumn{name, make([]string, 0, rows), make([]bool, 0, rows)}
	}
	// encoding/csv does not say whether a cell was quoted, but it says where the cell starts.
	restLine, rest := 1, text
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return columns, nil
		} else if err != nil {
			return nil, err
		}
		if line, _ := reader.FieldPos(0); len(cells) != len(columns) {
			return nil, fmt.Errorf("line %d has %d cells, but the header has %d", line, len(cells), len(columns))
		}
		for i, cell := range cells {
			line, column := reader.FieldPos(i)
			for ; restLine < line; restLine++ {
				_, rest, _ = strings.Cut(rest, "\n")
			}
			c := &columns[i]
			c.cells, c.quoted = append(c.cells, cell), append(c.quoted, strings.HasPrefix(rest[column-1:], `"`))
		}
	}
}
