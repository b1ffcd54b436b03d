package sheet

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.org/repro/pipeline/plaintext"
)

// MaxBytes is the size of the largest file that Read accepts.
const MaxBytes = 64 << 20

// Columns names the columns that a file must and may have.
type Columns struct {
	Required []string
	Optional []string
}

func (c Columns) names() []string { return slices.Concat(c.Required, c.Optional) }

func (c Columns) String() string {
	text := "the columns are " + strings.Join(c.Required, ", ")
	if len(c.Optional) > 0 {
		text += " and optionally " + strings.Join(c.Optional, ", ")
	}
	return text
}

// Sheet is a file's content below its header.
type Sheet struct {
	Rows      []Row
	positions map[string]int
	separator rune
	marks     map[string]marks // by column, as Row.Number needs them
}

// Row is a row that is not empty.
type Row struct {
	Line  int // in the file, from 1
	cells []string
	sheet *Sheet
}

// Has reports whether the file has one of the expected columns.
func (s *Sheet) Has(column string) bool {
	_, ok := s.positions[column]
	return ok
}

// Get returns a cell without its padding and in Unicode NFC. It is empty if the row or the file lacks the column.
func (r Row) Get(column string) string {
	if i, ok := r.sheet.positions[column]; ok && i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}

// Read reads a table whose cells are separated by commas, semicolons, tabs or bars.
//
// The header is found by the expected names, whatever their case and spacing.
// Titles above it, empty rows and rows that start with "# " are skipped. Any
// other column is an error, unless it is named notes, comments or remarks, or starts with #.
//
// If only one column is required, a plain list without a header is that column.
// A file with a header and no rows is not an error.
func Read(data []byte, want Columns) (*Sheet, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB", MaxBytes>>20)
	}
	text, err := plaintext.Decode(data)
	if err != nil {
		return nil, err
	}
	text, candidates := cutSeparatorLine(text)
	h := findHeader(text, candidates, want.names())
	if h != nil && len(h.cells) == 1 && len(want.Required) == 1 {
		entry, err := h.isEntry()
		if err != nil {
			return nil, err
		}
		if entry {
			h = nil
		}
	}
	if h == nil {
		return readList(text, candidates, want)
	}
	return readTable(text, candidates, h, want)
}

func readList(text, candidates string, want Columns) (*Sheet, error) {
	records, separator, err := splitList(text, 1, candidates)
	switch {
	case err != nil:
		return nil, err
	case len(records) == 0:
		return nil, errors.New("the file is empty")
	}
	wide := slices.IndexFunc(records, func(r record) bool { return len(r.cells) > 1 })
	if wide >= 0 || len(want.Required) != 1 {
		r := records[max(wide, 0)]
		return nil, fmt.Errorf("no header row names the columns of line %d (%.60q); %s", r.line, strings.Join(r.cells, string(separator)), want)
	}
	if err := checkFirstEntry(records[0], want.Required[0]); err != nil {
		return nil, err
	}
	return newSheet(records, map[string]int{want.Required[0]: 0}, separator), nil
}

func readTable(text, candidates string, h *header, want Columns) (*Sheet, error) {
	if err := h.checkTitles(); err != nil {
		return nil, err
	}
	_, body, _ := strings.Cut(text[h.offset:], "\n")
	var records []record
	var err error
	if len(h.cells) == 1 {
		records, h.separator, err = splitList(body, h.line+1, candidates)
	} else {
		records, err = split(body, h.line+1, h.separator)
		// Files that were joined repeat their header.
		records = slices.DeleteFunc(records, func(r record) bool { return slices.Equal(r.cells, h.cells) })
	}
	if err != nil {
		return nil, err
	}
	positions, err := h.bind(want, records)
	if err != nil {
		return nil, err
	}
	for _, r := range records {
		if err := h.checkWidth(r); err != nil {
			return nil, err
		}
	}
	s := newSheet(records, positions, h.separator)
	if s.endsInTotal() {
		return nil, fmt.Errorf("line %d is the total of the rows above it; remove it", records[len(records)-1].line)
	}
	return s, nil
}

// endsInTotal looks for a sum as well as its caption, since "total" can be an entry.
func (s *Sheet) endsInTotal() bool {
	last := len(s.Rows) - 1
	if last < 2 || !slices.ContainsFunc(s.Rows[last].cells, func(cell string) bool {
		return slices.Contains([]string{"total", "totals", "grandtotal", "sum"}, strings.TrimSuffix(fold(cell), ":"))
	}) {
		return false
	}
	for column := range s.positions {
		sum := 0.0
		for _, r := range s.Rows[:last] {
			x, _ := r.Number(column) // a spreadsheet also counts text as 0
			sum += x
		}
		if total, err := s.Rows[last].Number(column); err == nil && total != 0 && math.Abs(total-sum) <= math.Abs(total)/1000 {
			return true
		}
	}
	return false
}

func newSheet(records []record, positions map[string]int, separator rune) *Sheet {
	s := &Sheet{make([]Row, len(records)), positions, separator, map[string]marks{}}
	for i, r := range records {
		s.Rows[i] = Row{r.line, r.cells, s}
	}
	return s
}
