package sheet

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// header is a candidate for the header row.
type header struct {
	record
	separator rune
	matches   int      // how many expected columns it names
	above     []record // the rows before it
}

// findHeader returns the row that has the most of the names, under the
// separator that gives it the most cells. It is nil if no row has any.
func findHeader(tops []part, names []string) *header {
	var best *header
	for _, top := range tops {
		for i, r := range top.records {
			h := &header{r, top.separator, countMatches(r.cells, names), top.records[:i]}
			if h.matches > 0 && (best == nil || h.betterThan(best)) {
				best = h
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

// usualHeaders matches what people and programs write above a list, once it is folded.
func usualHeaders() *regexp.Regexp {
	return regexp.MustCompile(`^(x|v1|0|((my|all|the|test|critical|target|prime|cue|probe|non|pseudo)?(word|item|stim|stimulus|stimuli|string)|` +
		`target|prime|cue|probe|ortho|orthography|lemma|lemme|lexeme|concept|token|spelling|lexicon|vocabulary|vocab|entry|` +
		`wort|mot|woord|palabra|parola)(s|list|form|name|text|\d)?)$`)
}

// checkFirstEntry refuses a list without a header whose first entry may be one.
func (q Request) checkFirstEntry(records []record) error {
	letters := func(s string) []rune { return slices.Sorted(slices.Values([]rune(s))) }
	first, role := records[0].cells[0], q.Roles[0].Name
	switch entry := fold(first); {
	case isNear(entry, role, 1) || slices.Equal(letters(entry), letters(fold(role))):
		return fmt.Errorf("line %d: %q could be a misspelt header or an entry; make the first line %q", records[0].line, first, role)
	case !q.Lenient && (usualHeaders().MatchString(entry) || !q.CaseMatters && standsOut(records)):
		return fmt.Errorf("line %d: %q could be a header or an entry. If it is an entry, add the line %q above it. If it is a header, %s",
			records[0].line, first, role, q.paste([]string{role + "=" + first}))
	}
	return nil
}

// standsOut reports whether the first of several entries is the only one with capitals.
func standsOut(records []record) bool {
	const enough = 5
	hasCapital := func(r record) bool { return strings.ContainsFunc(r.cells[0], unicode.IsUpper) }
	return len(records) >= enough && hasCapital(records[0]) && !strings.Contains(records[0].cells[0], " ") && !slices.ContainsFunc(records[1:], hasCapital)
}

// checkWidths allows a row to end early, but not to be longer than the header or to use another separator.
func (h *header) checkWidths(records []record) error {
	var faults Faults
	for _, r := range records {
		switch {
		case len(r.cells) > len(h.cells) && h.separator == noSeparator:
			faults.Add(r.line, "give each column a name", "column %d has no name in the header", len(r.cells))
		case len(r.cells) > len(h.cells):
			faults.Add(r.line, fmt.Sprintf("put a cell that contains %q in quotation marks", h.separator),
				"the row has %d cells, but the header has %d", len(r.cells), len(h.cells))
		case len(r.cells) == 1 && len(h.cells) > 1:
			for _, other := range separators {
				if other != h.separator && strings.Count(r.cells[0], string(other)) == len(h.cells)-1 {
					faults.Add(r.line, "separate all rows as the header is", "the row is separated by %q", other)
				}
			}
		}
	}
	return faults.Err()
}
