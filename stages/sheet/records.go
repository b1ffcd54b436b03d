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
	line  int
	cells []string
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
		for i, cell := range cells {
			cells[i] = tidy(cell)
		}
		for len(cells) > 0 && cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		if line, _ := reader.FieldPos(0); len(cells) > 0 && !strings.HasPrefix(cells[0], "# ") {
			records = append(records, record{firstLine + line - 1, cells})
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

// cutSeparatorLine blanks Excel's "sep=;" line, and returns the separators to try.
func cutSeparatorLine(text string) (rest, candidates string) {
	first, rest, _ := strings.Cut(text, "\n")
	named, ok := strings.CutPrefix(strings.ToLower(strings.Trim(first, `" `)), "sep=")
	if ok && named != "" && strings.Contains(separators, named[:1]) {
		return "\n" + rest, named[:1]
	}
	return text, separators
}

// splitList cuts text that should have one column. Any separator that occurs
// splits it, so that a second column is noticed, except for decimal commas.
func splitList(text string, line int, candidates string) ([]record, rune, error) {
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
			return records, candidate, nil
		}
	}
	records, err := split(text, line, separator)
	return records, separator, err
}
