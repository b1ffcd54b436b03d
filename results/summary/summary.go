// Package summary prints the findings of a run on a terminal.
package summary

import (
	"io"
	"slices"

	"example.org/repro/pipeline/manifest"
	"example.org/repro/results/findings"
)

// Run is what a summary is made from.
type Run struct {
	Manifest *manifest.Manifest
	// Claims and Evidence are the files of the merged tables of those names, or nil if the run has none.
	Claims, Evidence []byte
}

// Write prints the claims of a plain run with the numbers behind them, or a table of a sweep's points and claims.
// A plain run without claims prints nothing.
func Write(w io.Writer, run Run, colour bool) error {
	study, err := findings.Read(run.Manifest, run.Claims, run.Evidence)
	if err != nil {
		return err
	}
	out := &screen{colour: colour}
	switch {
	case study.IsSweep():
		out.sweep(study)
	case len(study[0].Claims) > 0:
		out.claims(study)
	}
	_, err = io.WriteString(w, out.String())
	return err
}

func (s *screen) claims(study findings.Study) {
	point := study[0]
	var heads [][]cell
	for _, claim := range point.Claims {
		heads = append(heads, []cell{{text: claim.ID(), tone: strong}, {text: claim.Outcome(), tone: toneOf(claim.Verdict)}})
	}
	widths := columnWidths(heads)
	for i, claim := range point.Claims {
		s.row("", heads[i], widths)
		s.paragraph("  ", claim.Statement, faint)
		for _, grid := range claim.Grids() {
			const indent = "    "
			s.table(indent, evidenceRows(grid, fits(indent, evidenceRows(grid, true))), 1)
		}
	}
	s.WriteByte('\n')
	key := "In brackets: the control, without alpha."
	if study.Seeds() > 1 {
		key = "Means over seeds ± half their 95% interval. " + key
	}
	s.paragraph("", key, faint)
	s.paragraph("", point.Tally(), strong)
}

// evidenceRows puts the control's numbers in brackets beside the model's, or in a row below them.
func evidenceRows(grid findings.Grid, beside bool) [][]cell {
	var rows [][]cell
	if grid.Grouped() {
		rows = append(rows, heading(append([]string{""}, grid.Groups...)))
	}
	for _, row := range grid.Rows {
		model, control := []cell{{text: row.Quantity}}, []cell{{text: "  control"}}
		for _, numbers := range row.Cells {
			if beside && numbers.Control != "" {
				numbers = findings.Cell{Model: numbers.Model + " (" + numbers.Control + ")"}
			}
			model, control = append(model, cell{text: numbers.Model}), append(control, cell{text: numbers.Control})
		}
		rows = append(rows, model)
		if slices.ContainsFunc(control[1:], func(c cell) bool { return c.text != "" }) {
			rows = append(rows, control)
		}
	}
	return rows
}
