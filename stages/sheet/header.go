package sheet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"example.org/repro/pipeline/suggest"
)

// The header is sought in the first headerLines lines that are not empty.
const headerLines = 50

// header is a candidate for the header row.
type header struct {
	record
	offset    int // of its line in the text
	separator rune
	matches   int      // how many expected columns it names
	above     []record // the rows before it
}

// findHeader returns the row that names the most expected columns, under the
// separator that gives it the most cells. It is nil if no row names any.
func findHeader(text, candidates string, names []string) *header {
	var best *header
	for _, separator := range candidates {
		var above []record
		offset, line := 0, 0
		for content := range strings.Lines(text) {
			line++
			offset += len(content)
			if strings.TrimSpace(content) == "" {
				continue
			}
			records, _ := split(content, line, separator) // a title need not be valid CSV
			if len(records) == 0 {
				continue
			}
			h := &header{records[0], offset - len(content), separator, countMatches(records[0].cells, names), above}
			if h.matches > 0 && (best == nil || h.betterThan(best)) {
				best = h
			}
			if above = append(above, h.record); len(above) == headerLines {
				break
			}
		}
	}
	return best
}

func (h *header) betterThan(other *header) bool {
	switch {
	case h.matches != other.matches:
		return h.matches > other.matches
	case h.line != other.line:
		return h.line < other.line
	}
	return len(h.cells) > len(other.cells)
}

func countMatches(cells, names []string) int {
	count := 0
	for _, name := range names {
		if slices.ContainsFunc(cells, func(cell string) bool { return fold(cell) == fold(name) }) {
			count++
		}
	}
	return count
}

// isEntry decides whether a lone cell that spells a column's name is just an
// entry, as "word" can be in a list of words.
func (h *header) isEntry() (bool, error) {
	entries := slices.DeleteFunc(slices.Clone(h.above), func(r record) bool {
		return strings.ContainsAny(strings.Join(r.cells, " "), " :#")
	})
	const longestTitle = 3
	switch {
	case len(entries) == 0:
		return false, nil
	case len(h.above) > longestTitle:
		return true, nil
	}
	return false, fmt.Errorf("line %d: %q could be the header or an entry, so line %d could be a title or an entry; put the header on the first line",
		h.line, h.cells[0], entries[0].line)
}

// checkTitles refuses data right above the header, as sorting a whole sheet leaves it.
func (h *header) checkTitles() error {
	if len(h.above) == 0 || len(h.cells) == 1 {
		return nil
	}
	last := h.above[len(h.above)-1]
	title := last.cells[0]
	if last.line == h.line-1 && len(last.cells) == len(h.cells) && !strings.HasPrefix(title, "#") && !strings.HasSuffix(title, ":") {
		return fmt.Errorf("line %d looks like data but is above the header; move it below, or if it is a title, add an empty line after it", last.line)
	}
	return nil
}

// bind gives the position of each expected column that the header has.
func (h *header) bind(want Columns, rows []record) (map[string]int, error) {
	positions := map[string]int{}
	names := want.names()
	var unknown []string
	for i, cell := range h.cells {
		n := slices.IndexFunc(names, func(name string) bool { return fold(name) == fold(cell) })
		switch {
		case n >= 0:
			if _, twice := positions[names[n]]; twice {
				return nil, fmt.Errorf("line %d: two columns are named %q", h.line, names[n])
			}
			positions[names[n]] = i
		case cell == "":
			if err := checkUnnamed(i, rows); err != nil {
				return nil, err
			}
		case !isRemark(cell):
			unknown = append(unknown, cell)
		}
	}
	absent := slices.DeleteFunc(names, func(name string) bool { _, ok := positions[name]; return ok })
	if len(unknown) > 0 {
		return nil, unknownColumns(h.line, unknown, absent, want)
	}
	for _, name := range want.Required {
		if slices.Contains(absent, name) {
			return nil, fmt.Errorf("line %d: the column %q is missing; %s", h.line, name, want)
		}
	}
	return positions, nil
}

func isRemark(name string) bool {
	return strings.HasPrefix(name, "#") || slices.Contains([]string{"note", "comment", "remark"}, strings.TrimSuffix(fold(name), "s"))
}

func unknownColumns(line int, unknown, absent []string, want Columns) error {
	quoted, guess := make([]string, len(unknown)), ""
	for i, cell := range unknown {
		quoted[i] = fmt.Sprintf("%.60q", cell)
		if near := suggest.Nearest(strings.ToLower(cell), absent); guess == "" && isNear(cell, near, 2) {
			guess = fmt.Sprintf("; did you mean %q?", near)
		}
	}
	noun := "column"
	if len(unknown) > 1 {
		noun = "columns"
	}
	advice := "If a column is to have no effect on the results, put # in front of its name, with no space between"
	if missing := slices.IndexFunc(want.Required, func(name string) bool { return slices.Contains(absent, name) }); missing >= 0 {
		advice = fmt.Sprintf("The column %q is missing. %s", want.Required[missing], advice)
	}
	return fmt.Errorf("line %d: unknown %s %s%s (%s). %s", line, noun, strings.Join(quoted, ", "), guess, want, advice)
}

func isNear(typed, name string, edits int) bool {
	return len(typed) <= 4*len(name) && levenshtein.ComputeDistance(fold(typed), fold(name)) <= edits
}

// checkUnnamed allows a column without a name if it is empty, or holds the row numbers that pandas and R write first.
func checkUnnamed(column int, rows []record) error {
	for _, r := range rows {
		if column < len(r.cells) && r.cells[column] != "" && (column > 0 || !allDigits(r.cells[0])) {
			return fmt.Errorf("line %d: %q is in column %d, which has no name in the header", r.line, r.cells[column], column+1)
		}
	}
	return nil
}

// checkFirstEntry refuses a list without a header whose first entry may be a misspelt one.
func checkFirstEntry(first record, name string) error {
	letters := func(s string) []rune { return slices.Sorted(slices.Values([]rune(s))) }
	entry, wanted := fold(first.cells[0]), fold(name)
	if isNear(entry, wanted, 1) || slices.Equal(letters(entry), letters(wanted)) {
		return fmt.Errorf("line %d: %q could be a misspelt header or an entry; make the first line %q", first.line, first.cells[0], name)
	}
	return nil
}

// checkWidth allows a row to end early, but not to be longer than the header or to use another separator.
func (h *header) checkWidth(r record) error {
	if len(r.cells) > len(h.cells) {
		return fmt.Errorf("line %d has %d cells, but the header has %d; put a cell that contains %q in quotation marks",
			r.line, len(r.cells), len(h.cells), h.separator)
	}
	if len(r.cells) > 1 || len(h.cells) == 1 {
		return nil
	}
	for _, other := range separators {
		if other != h.separator && strings.Count(r.cells[0], string(other)) == len(h.cells)-1 {
			return fmt.Errorf("line %d is separated by %q, but the header by %q", r.line, other, h.separator)
		}
	}
	return nil
}
