package diff

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"

	"example.org/repro/pipeline/tabletext"
)

// screenLines is the length that the terminal's summary aims at.
const screenLines = 50

// detail is how much of a table is shown: some findings, some examples for
// the first finding, and some for each of the others.
type detail struct{ findings, first, others int }

const allFindings = math.MaxInt

var fullDetail = detail{allFindings, sampleRows, sampleRows}

// WriteText writes the report for a terminal. To stay on one screen it drops
// examples, and then the later findings of each table.
func (r *Report) WriteText(w io.Writer) error {
	lines := r.textLines(fullDetail)
	for _, d := range []detail{{allFindings, 3, 3}, {allFindings, 3, 1}, {allFindings, 1, 0}, {3, 1, 0}, {2, 1, 0}, {1, 1, 0}} {
		if len(lines) <= screenLines {
			break
		}
		lines = append(r.textLines(d), "", "Shortened to one screen; --format markdown, json or html shows more.")
	}
	_, err := io.WriteString(w, printableLines(lines))
	return err
}

func (r *Report) textLines(d detail) []string {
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
			lines = append(append(lines, t.title(d)), indent(t.lines(d))...)
			d.first = d.others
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

func (t *Table) title(d detail) string {
	title := "Table " + t.Name
	if t.Outcome == WithinTolerance {
		title += " (within tolerance)"
	}
	if all := len(t.Findings()); all > d.findings {
		title += fmt.Sprintf(" (showing %d of its %d differences)", d.findings, all)
	}
	return title
}

func (t *Table) lines(d detail) []string {
	var lines []string
	findings := t.Findings()
	for _, f := range findings[:min(d.findings, len(findings))] {
		lines = append(append(lines, f.Text), indent(f.Examples[:min(d.first, len(f.Examples))])...)
		d.first = d.others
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
