package tabletext

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"example.org/repro/pipeline/plaintext"
	"example.org/repro/pipeline/table"
)

// MaxCSVBytes is the size of the largest file that ReadCSV accepts.
const MaxCSVBytes = 1 << 30

// ReadCSV reads a comma-separated file with a header row, as pandas and R write
// it. Unnamed columns at its start are [table.RowLabels]. Encoding the table checks its keys.
//
// A column is Bool if it holds only TRUE and FALSE, and numeric if it holds
// only numbers; otherwise, or if its cells are quoted, it is text. Numbers are
// Float64, so that a column's type does not change when its values happen to
// be whole, except that whole numbers in the key or of 16 digits or more are Int64.
// Digits with a leading zero are text. If a file quotes every cell, as Python's
// QUOTE_ALL does, quotes make text only of the key. Spaces around numbers are
// dropped, and around text if the column's name has them too.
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
	for i := range raw {
		raw[i].trim()
	}
	raw = slices.DeleteFunc(raw, func(c rawColumn) bool {
		return c.name == "" && len(c.cells) > 0 && !slices.ContainsFunc(c.cells, func(cell string) bool { return cell != "" })
	})
	labels, err := rowLabels(raw)
	if err != nil {
		return nil, err
	}
	// R quotes nothing but text, so its files can have quotes everywhere and still mean them.
	idleQuotes := labels.FirstNumber == 0 && !slices.ContainsFunc(raw, func(c rawColumn) bool { return !c.quotedName || slices.Contains(c.quoted, false) })
	var columns []*table.Column
	for _, c := range raw[len(labels.Levels):] {
		if c.name == "" && len(c.cells) == 0 {
			continue
		}
		isKey := slices.Contains(key, c.name)
		if idleQuotes && !isKey && c.spellsValues() {
			clear(c.quoted)
		}
		columns = append(columns, c.typed(isKey))
	}
	return table.New(labels.Before(columns, key), key)
}

func rowLabels(raw []rawColumn) (table.RowLabels, error) {
	labels := table.RowLabels{MayBeNumbers: true}
	for _, c := range raw {
		if c.name != "" {
			break
		}
		if slices.Contains(c.cells, "") { // as under a header of several rows
			return labels, errors.New("a column has no name and some empty cells; write one header row that names every column " +
				"(in pandas, flatten the columns' names, and use reset_index() and index=False)")
		}
		if c.quotedName && c.countsFromOne() {
			labels.FirstNumber = 1
		}
		if c.spellsValues() {
			c.quoted = make([]bool, len(c.cells))
		}
		labels.Levels = append(labels.Levels, c.typed(true))
	}
	return labels, nil
}

// rawColumn is a column whose type is not yet known.
type rawColumn struct {
	name       string
	quotedName bool
	cells      []string
	quoted     []bool
}

func (c rawColumn) countsFromOne() bool {
	for row, cell := range c.cells {
		if cell != strconv.Itoa(row+1) {
			return false
		}
	}
	return true
}

// trim removes padding. Other spaces stay, since pandas writes the token " cat" without quotes.
func (c *rawColumn) trim() {
	padded := func(cell string) bool { return cell != strings.TrimSpace(cell) }
	paddedName := !c.quotedName && padded(c.name)
	if !paddedName && !slices.ContainsFunc(c.cells, padded) {
		return
	}
	trimmed := *c
	trimmed.cells = slices.Clone(c.cells)
	for row, cell := range c.cells {
		if !c.quoted[row] {
			trimmed.cells[row] = strings.TrimSpace(cell)
		}
	}
	if paddedName {
		trimmed.name = strings.TrimSpace(c.name)
	}
	if paddedName || trimmed.spellsValues() {
		*c = trimmed
	}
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
	// encoding/csv does not say whether a cell was quoted, but it says where the cell starts.
	restLine, rest := 1, text
	isQuoted := func(cell int) bool {
		line, column := reader.FieldPos(cell)
		for ; restLine < line; restLine++ {
			_, rest, _ = strings.Cut(rest, "\n")
		}
		return strings.HasPrefix(rest[column-1:], `"`)
	}
	columns := make([]rawColumn, len(header))
	rows := min(strings.Count(text, "\n"), len(text)/len(header))
	for i, name := range header {
		columns[i] = rawColumn{name, isQuoted(i), make([]string, 0, rows), make([]bool, 0, rows)}
	}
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
			c := &columns[i]
			c.cells, c.quoted = append(c.cells, cell), append(c.quoted, isQuoted(i))
		}
	}
}
