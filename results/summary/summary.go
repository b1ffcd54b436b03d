// Package summary prints the findings of a run on a terminal.
package summary

import (
	"io"

	"example.org/repro/results/findings"
)

// Write prints the answers to a user's experiment, and then a plain run's verdicts and published numbers, or a table of a sweep's points and claims.
// A plain run without any prints nothing.
func Write(w io.Writer, models []findings.About, run findings.Run, colour bool) error {
	out := &screen{colour: colour}
	for _, listing := range run.Answers() {
		out.listing(listing, max(len(run.Keys()), 1))
	}
	switch {
	case run.IsSweep():
		out.sweep(run)
	case len(run[0].Claims)+len(run[0].Published) > 0:
		for _, model := range models {
			out.model(model, run[0].Of(model.Name))
		}
		if run.Seeds() > 1 {
			out.paragraph("", "Numbers are means over the seeds that were judged, ± half their 95% interval.", faint)
		}
		out.paragraph("", run[0].Tally()+" `repro show evidence` has their numbers.", strong)
	}
	if out.Len() > 0 {
		out.WriteByte('\n')
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// listing repeats its first few columns if the others do not fit in one table.
func (s *screen) listing(l findings.Listing, fixed int) {
	rows := [][]cell{heading(l.Heads)}
	for _, texts := range l.Rows {
		row := make([]cell, len(texts))
		for i, text := range texts {
			row[i].text = text
		}
		row[0].tone, rows = strong, append(rows, row)
	}
	if l.Grouped {
		widths := columnWidths(rows)
		for i, row := range rows {
			if i > 0 {
				s.paragraph("", row[0].text, strong)
			}
			s.row("  ", row[1:], widths[1:])
		}
	} else {
		s.table("", rows, fixed)
	}
	s.paragraph("  ", l.Caption, faint)
	s.WriteByte('\n')
}

func (s *screen) model(about findings.About, found findings.AtPoint) {
	var verdicts [][]cell
	for _, c := range found.Claims {
		verdicts = append(verdicts, []cell{{c.ID, strong}, {c.Outcome(), toneOf(c.Verdict)}})
	}
	for i, c := range found.Claims {
		row := verdicts[i]
		if c.Headline() != nil {
			row = append(row, cell{c.HeadlineName() + ": " + c.HeadlineMean(), faint})
		}
		s.row("", row, columnWidths(verdicts))
		if i == 0 || c.Reason != found.Claims[i-1].Reason {
			s.paragraph("  ", c.Reason, plain)
		}
	}
	rows := [][]cell{heading([]string{"", "published", "ours"})}
	for _, c := range found.Published {
		outcome := cell{c.Outcome(), good}
		if c.Missed {
			outcome.tone = bad
		}
		if c.N > 0 {
			rows = append(rows, []cell{{text: c.Quantity}, {text: c.Theirs()}, {text: c.Estimate()}, outcome})
		}
	}
	switch {
	case len(found.Published) == 0:
		s.paragraph("  ", about.Sources, faint)
	case len(rows) > 1:
		s.table("  ", rows, 1)
	}
	s.WriteByte('\n')
}
