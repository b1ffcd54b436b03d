package summary

import (
	"fmt"
	"slices"

	"example.org/repro/results/findings"
)

func (s *screen) sweep(run findings.Run) {
	claims := run.Claims()
	if run.IsReadings() {
		s.matrix(run, claims)
	} else {
		s.headlines(run, claims)
	}
	s.paragraph("", run.SignKey(), faint)
	s.paragraph("", run.Tally(), strong)
	s.failures(run.Failed())
}

// failures gives each reason once, under the first point that it stopped.
func (s *screen) failures(failed findings.Run) {
	stopped := map[string]int{}
	for _, point := range failed {
		stopped[point.Failure]++
	}
	for _, point := range failed {
		name := point.Name()
		if others := stopped[point.Failure] - 1; others < 0 {
			continue
		} else if others > 0 {
			name += fmt.Sprintf(" and %d more", others)
		}
		delete(stopped, point.Failure)
		s.paragraph("  ", name+":", plain)
		s.paragraph("    ", point.Failure, plain)
	}
}

// pointRows has a row for each point under the given heads, with its labels and a cell for each claim.
func pointRows(run findings.Run, claims []findings.Claim, heads []string, show func(findings.Claim) string) [][]cell {
	rows := [][]cell{heading(append(run.Keys(), heads...))}
	for _, point := range run {
		var row []cell
		for _, label := range point.Labels {
			row = append(row, cell{text: label.Value})
		}
		for _, column := range claims {
			if claim := point.Claim(column.ID); claim != nil {
				row = append(row, cell{text: show(*claim), tone: toneOf(claim.Verdict)})
			} else {
				row = append(row, cell{text: "-", tone: faint})
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// matrix has the verdicts of all claims side by side, numbered so that they fit.
func (s *screen) matrix(run findings.Run, claims []findings.Claim) {
	var heads []string
	var key [][]cell
	for i, claim := range claims {
		heads = append(heads, fmt.Sprint(i+1))
		if i%3 == 0 {
			key = append(key, nil)
		}
		key[i/3] = append(key[i/3], cell{text: heads[i] + " " + claim.ID, tone: faint})
	}
	s.table("", pointRows(run, claims, heads, findings.Claim.Sign), 1)
	s.WriteByte('\n')
	s.table("  ", key, 0)
}

// headlines has a table for each model, with each claim's verdict and headline number.
func (s *screen) headlines(run findings.Run, claims []findings.Claim) {
	var key [][]cell
	for len(claims) > 0 {
		n := slices.IndexFunc(claims, func(c findings.Claim) bool { return c.Model() != claims[0].Model() })
		if n < 0 {
			n = len(claims)
		}
		var heads []string
		for _, claim := range claims[:n] {
			heads = append(heads, claim.Topic())
			if name := claim.HeadlineName(); name != "" {
				key = append(key, []cell{{text: claim.ID, tone: faint}, {text: name, tone: faint}})
			}
		}
		s.paragraph("", claims[0].Model(), strong)
		s.table("  ", pointRows(run, claims[:n], heads, signAndHeadline), len(run.Keys()))
		s.WriteByte('\n')
		claims = claims[n:]
	}
	if len(key) > 0 {
		s.paragraph("", "The number beside each verdict:", faint)
		s.table("  ", key, 1)
	}
}

func signAndHeadline(claim findings.Claim) string {
	if mean := claim.HeadlineMean(); mean != "" {
		return claim.Sign() + ": " + mean
	}
	return claim.Sign()
}
