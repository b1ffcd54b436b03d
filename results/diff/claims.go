package diff

import (
	"slices"
	"strings"

	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/table"
)

// claimAt is a row of a claims table, with its place in a sweep.
type claimAt struct {
	id     string
	labels []stage.Label
	tally  *Tally
}

// readClaims takes the columns that every release has written. It gives nil for another table of that name.
func readClaims(t *table.Table) []claimAt {
	rows, _ := table.Declare[struct {
		ID string `col:"claim"`
		Tally
	}]("", "").Rows(t)
	claims := make([]claimAt, len(rows))
	for i := range rows {
		claims[i] = claimAt{id: rows[i].ID, tally: &rows[i].Tally}
		for _, c := range t.Key() {
			if c.Name != "claim" {
				claims[i].labels = append(claims[i].labels, stage.Label{Name: c.Name, Value: c.Text(i)})
			}
		}
	}
	return claims
}

// name is the claim, followed by those of its labels that the other run has too, or by all if there is none.
func (c claimAt) name(other *table.Table) string {
	var point []string
	for _, label := range c.labels {
		if other == nil || other.Column(label.Name) != nil {
			point = append(point, label.Name+" = "+label.Value)
		}
	}
	if point == nil {
		return c.id
	}
	if other != nil {
		slices.Sort(point) // the two sweeps may order their keys differently
	}
	return c.id + " (" + strings.Join(point, ", ") + ")"
}

// changedClaims pairs each claim of the run with more varied keys with the one that agrees with it in the other, so a
// plain run meets every point of a sweep. Where each varies a key that the other does not, they cannot be compared.
func changedClaims(old, new *table.Table) (changed []Claim, compared bool) {
	covers := func(a, b *table.Table) bool {
		return !slices.ContainsFunc(b.Key(), func(c *table.Column) bool { return a.Column(c.Name) == nil })
	}
	fine, coarse, swapped := new, old, !covers(new, old)
	if swapped {
		fine, coarse = old, new
	}
	fineClaims, coarseClaims := readClaims(fine), readClaims(coarse)
	if !covers(fine, coarse) || len(fineClaims) == 0 || len(coarseClaims) == 0 {
		return nil, false
	}
	add := func(name string, inCoarse, inFine *Tally) {
		if swapped {
			inCoarse, inFine = inFine, inCoarse
		}
		if inCoarse == nil || inFine == nil || *inCoarse != *inFine {
			changed = append(changed, Claim{name, inCoarse, inFine})
		}
	}
	partners, met := map[string]*Tally{}, map[string]bool{}
	for _, c := range coarseClaims {
		partners[c.name(fine)] = c.tally
	}
	for _, c := range fineClaims {
		met[c.name(coarse)] = true
		add(c.name(nil), partners[c.name(coarse)], c.tally)
	}
	for _, c := range coarseClaims {
		if !met[c.name(fine)] {
			add(c.name(nil), c.tally, nil)
		}
	}
	others := slices.DeleteFunc(slices.Clone(changed), Claim.Flipped)
	return append(slices.DeleteFunc(changed, func(c Claim) bool { return !c.Flipped() }), others...), true
}
