package diff

import (
	"encoding/json"
	"io"
	"strings"

	"example.org/repro/results/tabletext"
)

// screenLines is the length that the terminal's summary aims at.
const screenLines = 45

// WriteText writes the report for a terminal. It drops examples, never
// findings, to stay on one screen.
func (r *Report) WriteText(w io.Writer) error {
	var lines []string
	for _, examples := range [][2]int{{sampleRows, sampleRows}, {3, 3}, {3, 1}, {1, 1}, {1, 0}} {
		if lines = r.textLines(examples[0], examples[1]); len(lines) <= screenLines {
			break
		}
	}
	_, err := io.WriteString(w, printableLines(lines))
	return err
}

// textLines shows some examples for the first finding of all, and some for each of the others.
func (r *Report) textLines(first, others int) []string {
	lines := []string{r.Headline()}
	if r.Outcome == Equal {
		return append(lines, r.CauseLines()...)
	}
	section := func(title string, body []string) {
		lines = append(append(lines, "", title), indent(body)...)
	}
	if summary := r.ClaimsSummary(); summary != "" {
		section(summary, atMost(10, r.claimLines()))
	}
	if causes := r.CauseLines(); causes != nil {
		section("Cause", causes)
	}
	lines = append(lines, "")
	for _, t := range r.Tables {
		if t.Outcome != Equal {
			lines = append(append(lines, t.title()), indent(t.lines(first, others))...)
			first = others
		}
	}
	return lines
}

func (r *Report) claimLines() []string {
	lines := make([]string, len(r.Claims))
	for i, c := range r.Claims {
		lines[i] = c.String()
	}
	return lines
}

func (t *Table) title() string {
	if t.Outcome == WithinTolerance {
		return "Table " + t.Name + " (within tolerance)"
	}
	return "Table " + t.Name
}

func (t *Table) lines(first, others int) []string {
	var lines []string
	for _, f := range t.Findings() {
		lines = append(append(lines, f.Text), indent(f.Examples[:min(first, len(f.Examples))])...)
		first = others
	}
	return lines
}

func indent(lines []string) []string {
	indented := make([]string, len(lines))
	for i, line := range lines {
		indented[i] = "  " + line
	}
	return indented
}

func printableLines(lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(tabletext.Printable(line) + "\n")
	}
	return text.String()
}

// WriteJSON writes the whole report as one object.
func (r *Report) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}
