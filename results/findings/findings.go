// Package findings joins the claims to their evidence and puts both into words, for the terminal and the page alike.
package findings

import (
	"fmt"
	"slices"
	"strings"

	"example.org/repro/pipeline/stage"
	"example.org/repro/results/claimrows"
	"example.org/repro/stages/n400/n400rows"
)

// readingLabel is the single label of a study of named readings.
const readingLabel = "reading"

// Study is the findings at each point of a run. A plain run has one point, without labels.
type Study []Point

// Point is the findings at one setting. A point that failed has no claims.
type Point struct {
	stage.Point
	Claims []Claim
}

// Claim is a claim with the numbers behind it.
type Claim struct {
	claimrows.Claim
	Evidence []claimrows.Figure
}

// New is a study without findings yet.
func New(points []stage.Point) Study {
	study := make(Study, len(points))
	for i, point := range points {
		study[i].Point = point
	}
	return study
}

// AddClaims appends claims to a point.
func (s Study) AddClaims(point int, rows []claimrows.Claim) {
	for _, row := range rows {
		s[point].Claims = append(s[point].Claims, Claim{Claim: row})
	}
}

// AddEvidence hands numbers to a point's claims.
func (s Study) AddEvidence(point int, rows []claimrows.Figure) {
	for _, row := range rows {
		if claim := s[point].Claim(row.Claim); claim != nil {
			claim.Evidence = append(claim.Evidence, row)
		}
	}
}

// Keys names the labels of the points. A plain run has none.
func (s Study) Keys() []string {
	var keys []string
	for _, label := range s[0].Labels {
		keys = append(keys, label.Name)
	}
	return keys
}

// IsSweep reports whether the points have labels.
func (s Study) IsSweep() bool { return len(s[0].Labels) > 0 }

// IsReadings reports whether the points are named readings.
func (s Study) IsReadings() bool { return slices.Equal(s.Keys(), []string{readingLabel}) }

// Claims has each claim once, from the first point that has a headline for it, or else the first that has it at all.
func (s Study) Claims() []Claim {
	var all Point
	for _, point := range s {
		for _, claim := range point.Claims {
			if known := all.Claim(claim.ID()); known == nil {
				all.Claims = append(all.Claims, claim)
			} else if known.Headline() == nil && claim.Headline() != nil {
				*known = claim
			}
		}
	}
	return all.Claims
}

// Failed lists the points without results.
func (s Study) Failed() []Point {
	return slices.DeleteFunc(slices.Clone(s), func(p Point) bool { return p.Failure == "" })
}

// Claim finds a claim by its id, or is nil.
func (p Point) Claim(id string) *Claim {
	for i := range p.Claims {
		if p.Claims[i].ID() == id {
			return &p.Claims[i]
		}
	}
	return nil
}

// Name is a reading's name, or the point's settings.
func (p Point) Name() string {
	settings := make([]string, len(p.Labels))
	for i, label := range p.Labels {
		if settings[i] = label.Value; label.Name != readingLabel {
			settings[i] = label.Name + " = " + label.Value
		}
	}
	return strings.Join(settings, ", ")
}

// Tally counts the verdicts in a sentence.
func (p Point) Tally() string {
	counts := map[claimrows.Verdict]int{}
	for _, claim := range p.Claims {
		counts[claim.Verdict]++
	}
	if counts[claimrows.Holds] == len(p.Claims) {
		return fmt.Sprintf("All %d claims hold.", len(p.Claims))
	}
	sentence := fmt.Sprintf("%d of %d claims hold", counts[claimrows.Holds], len(p.Claims))
	for _, other := range []struct {
		verdict claimrows.Verdict
		words   string
	}{
		{claimrows.Mixed, "held for some seeds only"}, {claimrows.Fails, "failed"},
		{claimrows.NotJudged, "not judged"}, {claimrows.NotApplicable, "not applicable"},
	} {
		if n := counts[other.verdict]; n > 0 {
			sentence += fmt.Sprintf("; %d %s", n, other.words)
		}
	}
	return sentence + "."
}

// SignKey explains the short forms of Claim.Sign that occur.
func (s Study) SignKey() string {
	var key []string
	explain := func(words string, test func(Claim) bool) {
		if slices.ContainsFunc(s, func(p Point) bool { return slices.ContainsFunc(p.Claims, test) }) {
			key = append(key, words)
		}
	}
	explain("k/n: held for k of the n seeds that were judged.", Claim.Counted)
	explain("n/j: not judged, as a network did not learn.", func(c Claim) bool { return c.Verdict == claimrows.NotJudged })
	explain("n/a: not applicable.", func(c Claim) bool { return c.Verdict == claimrows.NotApplicable })
	return strings.Join(key, " ")
}

// Seeds is the largest number of seeds behind any number.
func (s Study) Seeds() int {
	seeds := 1
	for _, point := range s {
		for _, claim := range point.Claims {
			seeds = max(seeds, claim.seeds())
		}
	}
	return seeds
}

func (c Claim) seeds() int {
	seeds := c.Of
	for _, figure := range c.Evidence {
		seeds = max(seeds, figure.N)
	}
	return int(seeds)
}

// Counted reports whether the outcome is a count of seeds.
func (c Claim) Counted() bool { return c.Of > 0 && c.seeds() > 1 }

// ID is the claim's id, such as n400.wave.
func (c Claim) ID() string { return c.Claim.Claim }

// Model is the part of the id before the dot.
func (c Claim) Model() string {
	model, _, _ := strings.Cut(c.ID(), ".")
	return model
}

// Topic is the part of the id after the dot.
func (c Claim) Topic() string { return strings.TrimPrefix(c.ID(), c.Model()+".") }

// Outcome is the verdict, as a count if there is more than one seed or case.
func (c Claim) Outcome() string {
	if !c.Counted() {
		return string(c.Verdict)
	}
	outcome := fmt.Sprintf("held in %d of %d", c.Held, c.Of)
	if others := c.seeds() - int(c.Of); others > 0 {
		outcome += fmt.Sprintf(" (%d more not judged)", others)
	}
	return outcome
}

// Sign is the outcome in a few characters.
func (c Claim) Sign() string {
	switch {
	case c.Counted():
		return fmt.Sprintf("%d/%d", c.Held, c.Of)
	case c.Verdict == claimrows.NotApplicable:
		return "n/a"
	case c.Verdict == claimrows.NotJudged:
		return "n/j"
	}
	return string(c.Verdict)
}

// Headline is the number that sums up the claim for the model, or nil.
func (c Claim) Headline() *claimrows.Figure { return c.headline(false) }

// ControlHeadline is the same number for the control network, or nil.
func (c Claim) ControlHeadline() *claimrows.Figure { return c.headline(true) }

func (c Claim) headline(control bool) *claimrows.Figure {
	for i, figure := range c.Evidence {
		if figure.Headline && isControl(figure) == control {
			return &c.Evidence[i]
		}
	}
	return nil
}

func isControl(f claimrows.Figure) bool { return f.Network == string(n400rows.Control) }

// HeadlineMean is the headline's number, or empty.
func (c Claim) HeadlineMean() string {
	if headline := c.Headline(); headline != nil {
		return mean(*headline)
	}
	return ""
}

// HeadlineName says what the headline measures, or is empty.
func (c Claim) HeadlineName() string {
	headline := c.Headline()
	switch {
	case headline == nil:
		return ""
	case headline.Group == "":
		return withUnit(headline.Quantity, headline.Unit)
	}
	return withUnit(headline.Quantity+" ("+headline.Group+")", headline.Unit)
}
