package sheet

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// separators are in the order of how rarely they occur inside a cell.
const separators = "\t;|,"

// record is a row that is neither empty nor a comment, without its trailing empty cells.
type record struct {
	line   int
	cells  []string
	quoted bool  // its first cell is in quotation marks
	bareNA []int // the cells that hold NA without them
}

// newRecord tidies the cells, and reports whether they make a record.
func newRecord(line int, cells []string, isQuoted func(cell int) bool) (record, bool) {
	r := record{line: line}
	for i, cell := range cells {
		cells[i] = tidy(cell)
		if cells[i] != "" {
			r.cells = cells[:i+1]
		}
		if cells[i] == "NA" && !isQuoted(i) {
			r.bareNA = append(r.bareNA, i)
		}
	}
	if len(r.cells) == 0 || strings.HasPrefix(r.cells[0], "# ") {
		return r, false
	}
	r.quoted = isQuoted(0)
	return r, true
}

// A document is a file whose header is yet to be found.
type document interface {
	// tops gives the first records under each separator that the file may have.
	tops() []part
	// below gives the records after the header, or all of them if it is nil.
	below(h *header) (part, error)
}

// A part is some records of a document.
type part struct {
	records   []record
	separator rune
}

// The header is sought in the first headerLines lines that are not empty.
const headerLines = 50

// delimited is a document of text.
type delimited struct{ text, candidates string }

func (d delimited) tops() []part {
	var tops []part
	for _, separator := range d.candidates {
		top, line := part{separator: separator}, 0
		for content := range strings.Lines(d.text) {
			line++
			if strings.TrimSpace(content) == "" {
				continue
			}
			records, _ := split(content, line, separator) // a title need not be valid CSV
			top.records = append(top.records, records...)
			if len(top.records) == headerLines {
				break
			}
		}
		tops = append(tops, top)
	}
	return tops
}

func (d delimited) below(h *header) (part, error) {
	if h == nil {
		return splitList(d.text, 1, d.candidates)
	}
	body := d.text
	for range h.line {
		_, body, _ = strings.Cut(body, "\n")
	}
	if len(h.cells) == 1 {
		return splitList(body, h.line+1, d.candidates)
	}
	records, err := split(body, h.line+1, h.separator)
	return part{records, h.separator}, err
}

// split cuts text, which starts at the given line, into records.
func split(text string, line int, separator rune) ([]record, error) {
	text = unpadQuotes(text, separator)
	records, bareQuotes, err := splitCSV(text, line, separator, false)
	if err == nil && bareQuotes {
		// A quote inside a cell, as in 5" nail, is plain text. Allowing that from
		// the start would let an unclosed quote swallow the following rows.
		records, _, err = splitCSV(text, line, separator, true)
	}
	return records, err
}

func splitCSV(text string, firstLine int, separator rune, lazyQuotes bool) (records []record, bareQuotes bool, err error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, lazyQuotes
	lines := strings.Split(text, "\n")
	isQuoted := func(cell int) bool {
		line, column := reader.FieldPos(cell)
		return strings.HasPrefix(lines[line-1][column-1:], `"`)
	}
	for {
		cells, err := reader.Read()
		var syntax *csv.ParseError
		switch {
		case errors.Is(err, io.EOF):
			return records, bareQuotes, nil
		case errors.Is(err, csv.ErrBareQuote):
			bareQuotes = true
			continue
		case errors.As(err, &syntax):
			return nil, false, fmt.Errorf("line %d: a cell starts with a quotation mark but does not end with one", firstLine+syntax.StartLine-1)
		case err != nil:
			return nil, false, err
		}
		line, _ := reader.FieldPos(0)
		if r, ok := newRecord(firstLine+line-1, cells, isQuoted); ok {
			records = append(records, r)
		}
	}
}

// unpadQuotes removes the spaces around quoted cells, which encoding/csv refuses.
func unpadQuotes(text string, separator rune) string {
	padding := []string{` "`, `" `, "\u00a0\"", "\"\u00a0"}
	if !slices.ContainsFunc(padding, func(p string) bool { return strings.Contains(text, p) }) {
		return text
	}
	quoted := regexp.MustCompile(`(?m)(^|` + regexp.QuoteMeta(string(separator)) + `)\p{Zs}*("(?:[^"]|"")*")\p{Zs}*`)
	return quoted.ReplaceAllString(text, "$1$2")
}

// newDelimited obeys and blanks Excel's "sep=;" line.
func newDelimited(text string) delimited {
	first, rest, _ := strings.Cut(text, "\n")
	named, ok := strings.CutPrefix(strings.ToLower(strings.Trim(first, `" `)), "sep=")
	if ok && named != "" && strings.Contains(separators, named[:1]) {
		return delimited{"\n" + rest, named[:1]}
	}
	return delimited{text, separators}
}

// splitList cuts text that should have one column. Any separator that occurs
// splits it, so that a second column is noticed, except for decimal commas.
func splitList(text string, line int, candidates string) (part, error) {
	separator := rune(candidates[0])
	for _, candidate := range candidates {
		if !strings.ContainsRune(text, candidate) {
			continue
		}
		records, err := split(text, line, candidate)
		if err != nil {
			continue
		}
		wide := slices.ContainsFunc(records, func(r record) bool {
			return len(r.cells) > 1 && (candidate != ',' || !isNumber(strings.Join(r.cells, ",")))
		})
		if wide || strings.Contains(text+"\n", string(candidate)+"\n") {
			return part{records, candidate}, nil
		}
	}
	records, err := split(text, line, separator)
	return part{records, separator}, err
}
