package wordlist

import (
	"slices"
	"strings"

	"example.org/repro/stages/sheet"
)

var associatesRole = sheet.Role{Name: "associates", Usual: []string{"associate"}}

// readAssociates takes those of all the item's rows. No item has a space or a mark in it, so any of them can separate.
func (r *reader) readAssociates(c *candidate) {
	for _, row := range c.rows {
		if !r.file.Has("associates") || r.file.Role("associates").Missing(row) {
			continue
		}
		text := row.Get("associates")
		if m := literal().FindStringSubmatch(text); m != nil {
			text = strings.Join(elements(featureCell{}, strings.Join(m[1:], ""), &sheet.Faults{}), " ")
		}
		c.Associates = append(c.Associates, cut(r.alphabet.Normalise(text), marks+" ")...)
	}
	c.Associates = slices.Compact(slices.Sorted(slices.Values(c.Associates)))
}
