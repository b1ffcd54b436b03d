package diff

import (
	"slices"
	"strings"

	"example.org/repro/pipeline/table"
)

const claimsTable = "claims"

// changedClaims reads a pairing of two claims tables.
func (p *pairing) changedClaims() []Claim {
	for _, t := range []*table.Table{p.old, p.new} {
		for _, name := range []string{"held", "of"} {
			if c := t.Column(name); c == nil || !c.Type.IsNumber() {
				return nil
			}
		}
	}
	var claims []Claim
	for row, partner := range p.oldRow {
		c := Claim{Name: claimName(p.newKey, row), New: tally(p.new, row)}
		if partner >= 0 {
			c.Old = tally(p.old, int(partner))
		}
		if c.Old == nil || *c.Old != *c.New {
			claims = append(claims, c)
		}
	}
	for row := range allRows(p.old.Len()).without(p.pairedOld).rows {
		claims = append(claims, Claim{Name: claimName(p.oldKey, row), Old: tally(p.old, row)})
	}
	others := slices.DeleteFunc(slices.Clone(claims), Claim.Flipped)
	return append(slices.DeleteFunc(claims, func(c Claim) bool { return !c.Flipped() }), others...)
}

// tally takes the verdict from its column, or else from the counts.
func tally(claims *table.Table, row int) *Tally {
	t := &Tally{Held: int64(claims.Column("held").Float(row)), Of: int64(claims.Column("of").Float(row))}
	switch verdict := claims.Column("verdict"); {
	case verdict != nil:
		t.Verdict = verdict.Text(row)
	case t.Of == 0:
		t.Verdict = "not judged"
	case t.Held == t.Of:
		t.Verdict = "holds"
	case t.Held == 0:
		t.Verdict = "fails"
	default:
		t.Verdict = "mixed"
	}
	return t
}

func claimName(key []*table.Column, row int) string {
	var name string
	var point []string
	for _, c := range key {
		if c.Name == "claim" {
			name = c.Text(row)
		} else {
			point = append(point, c.Name+" = "+c.Text(row))
		}
	}
	if point == nil {
		return name
	}
	return name + " (" + strings.Join(point, ", ") + ")"
}
