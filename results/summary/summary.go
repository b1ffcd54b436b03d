// Package summary prints the findings of a run on a terminal.
package summary

import (
	"io"

	"example.org/repro/results/findings"
)

// Write prints a plain run's verdicts and published numbers, or a table of a sweep's points and claims. A plain run
// without claims prints nothing.
func Write(w io.Writer, models []findings.About, run findings.Run, colour bool) error {
	out := &screen{colour: colour}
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
