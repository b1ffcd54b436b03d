package wordlist

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.org/repro/stages/sheet"
)

// choose applies lexicon.most_frequent, and says what that leaves out. Nonwords all stay.
func (r *reader) choose(candidates []*candidate) []*candidate {
	if r.MostFrequent == 0 {
		return candidates
	}
	for _, c := range candidates {
		if c.unusable != "" && c.Frequency == 0 {
			c.Frequency, _ = c.rows[0].Number("frequency") // only to say whether it would have been among them
		}
	}
	slices.SortFunc(candidates, func(a, b *candidate) int {
		if a.Frequency != b.Frequency {
			return cmp.Compare(b.Frequency, a.Frequency)
		}
		return strings.Compare(a.Item, b.Item)
	})
	var chosen []*candidate
	var last *candidate
	var reasons []string
	passed, taken, tied := map[string][]string{}, 0, 0
	for _, c := range candidates {
		switch {
		case !c.Type.Trained():
			chosen = append(chosen, c)
			continue
		case taken < r.MostFrequent && c.unusable == "":
			chosen, last, taken = append(chosen, c), c, taken+1
			continue
		case taken < r.MostFrequent:
			if passed[c.unusable] == nil {
				reasons = append(reasons, c.unusable)
			}
			passed[c.unusable] = append(passed[c.unusable], c.Item)
		case c.unusable == "" && c.Frequency == last.Frequency:
			tied++
		}
		r.LeftOut = append(r.LeftOut, c.Item)
	}
	if last != nil {
		text := fmt.Sprintf("The lexicon has the %d most frequent of %d words, down to %q with %.6g", taken, taken+len(r.LeftOut), last.Item, last.Frequency)
		if taken < r.MostFrequent {
			text += fmt.Sprintf("; there are not %d that can be items", r.MostFrequent)
		}
		if tied > 0 {
			text += fmt.Sprintf("; %d more are as frequent, but come later in the alphabet", tied)
		}
		r.note("%s", text)
	}
	for _, reason := range reasons {
		r.note("It passes over %s, as each %s", sheet.Some(passed[reason], 5), reason)
	}
	return chosen
}
