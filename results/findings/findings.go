// Package findings joins the claims to their evidence and puts both into words, for the terminal and the page alike.
package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.org/repro/pipeline/stage"
	"example.org/repro/results/answer"
	"example.org/repro/results/claim"
)

// About is what a reader is told of a model.
type About struct {
	// Name is short and in lower case. It chooses the model, and starts the ids of its claims.
	Name            string
	Title, Citation string
	// Legend explains the words and brackets of the evidence.
	Legend string
	// Sources says which published numbers there are to compare with, or that there are none.
	Sources string
	Caveats []Caveat
}

// Caveat is something that the reproduction does not show. Its Gist is one sentence.
type Caveat struct {
	// Claim is the topic of the claim that it qualifies, if it is about one.
	Claim      string
	Gist, Text string
}

// Run is the findings at each point of a run. A plain run has one point, without labels.
type Run []AtPoint

// AtPoint is the findings at one point. It has none if the point failed.
type AtPoint struct {
	stage.Point
	Claims    []Claim
	Published []Comparison
	// Contrasts and Fits answer a user's experiment.
	Contrasts []answer.Contrast
	Fits      []answer.Fit
}

// Tables lists those that Read needs.
var Tables = []stage.Table{claim.Claims, claim.Evidence, claim.Published, answer.Contrasts, answer.Fits}

// Read takes the findings from the inputs of a stage that gathers.
func Read(env *stage.Env) (Run, error) {
	run := make(Run, len(env.Points))
	for i, point := range env.Points {
		run[i].Point = point
	}
	errClaims := stage.Each(env, claim.Claims, func(point int, rows []claim.Tally) error {
		for _, row := range rows {
			run[point].Claims = append(run[point].Claims, Claim{Tally: row})
		}
		return nil
	})
	errEvidence := stage.Each(env, claim.Evidence, func(point int, rows []claim.Estimate) error {
		for _, row := range rows {
			if c := run[point].Claim(row.ID); c != nil {
				c.Evidence = append(c.Evidence, row)
			}
		}
		return nil
	})
	return run, cmp.Or(errClaims, errEvidence, run.readAnswers(env), stage.Each(env, claim.Published, func(point int, rows []claim.Comparison) error {
		for _, row := range rows {
			run[point].Published = append(run[point].Published, Comparison{row})
		}
		return nil
	}))
}

// Keys names the labels of the points. A plain run has none.
func (r Run) Keys() []string {
	var keys []string
	for _, label := range r[0].Labels {
		keys = append(keys, label.Name)
	}
	return keys
}

// IsSweep reports whether the points have labels.
func (r Run) IsSweep() bool { return len(r[0].Labels) > 0 }

// IsReadings reports whether the points are named readings.
func (r Run) IsReadings() bool { return slices.Equal(r.Keys(), []string{stage.Reading}) }

// Shown picks the point whose figures and evidence a report shows: the first with results, and of a grid the first at
// which every claim was judged, if there is one.
func (r Run) Shown() int {
	ran := func(at AtPoint) bool { return at.Failure == "" }
	judged := slices.IndexFunc(r, func(at AtPoint) bool { return ran(at) && at.count(claim.NotJudged) == 0 })
	if judged >= 0 && !r.IsReadings() {
		return judged
	}
	return max(slices.IndexFunc(r, ran), 0)
}

// Claims has each claim once, from the first point that has a headline for it, or else the first that has it at all.
func (r Run) Claims() []Claim {
	var all AtPoint
	for _, at := range r {
		for _, c := range at.Claims {
			if known := all.Claim(c.ID); known == nil {
				all.Claims = append(all.Claims, c)
			} else if known.Headline() == nil && c.Headline() != nil {
				*known = c
			}
		}
	}
	return all.Claims
}

// Failed lists the points without results.
func (r Run) Failed() Run {
	return slices.DeleteFunc(slices.Clone(r), func(at AtPoint) bool { return at.Failure == "" })
}

// Doubtful lists the points at which a claim fails, for some seed at least.
func (r Run) Doubtful() Run {
	return slices.DeleteFunc(slices.Clone(r), func(at AtPoint) bool { return !slices.ContainsFunc(at.Claims, Claim.Failing) })
}

// Tally counts the points in a sentence.
func (r Run) Tally() string {
	sentence := fmt.Sprintf("%d points over %s", len(r), strings.Join(r.Keys(), ", "))
	if r.IsReadings() {
		sentence = fmt.Sprintf("%d readings", len(r))
	}
	if n := len(r.Failed()); n > 0 {
		sentence += fmt.Sprintf(", of which %d gave no results", n)
	}
	if n := len(r.Doubtful()); n > 0 {
		sentence += fmt.Sprintf("; at %d, a claim fails", n)
	}
	return sentence + "."
}

// SignKey explains the short forms of Claim.Sign that occur.
func (r Run) SignKey() string {
	var key []string
	explain := func(words string, test func(Claim) bool) {
		if slices.ContainsFunc(r, func(at AtPoint) bool { return slices.ContainsFunc(at.Claims, test) }) {
			key = append(key, words)
		}
	}
	explain("k/n: held for k of the n seeds that were judged.", Claim.Counted)
	explain("n/j: not judged, as the model did not learn.", func(c Claim) bool { return c.Verdict == claim.NotJudged })
	explain("n/a: not applicable.", func(c Claim) bool { return c.Verdict == claim.NotApplicable })
	return strings.Join(key, " ")
}

// Seeds is the largest number of seeds behind any claim.
func (r Run) Seeds() int {
	seeds := int32(1)
	for _, at := range r {
		for _, c := range at.Claims {
			seeds = max(seeds, c.Of+c.Unjudged)
		}
	}
	return int(seeds)
}

// Claim finds a claim by its id, or is nil.
func (at AtPoint) Claim(id string) *Claim {
	i := slices.IndexFunc(at.Claims, func(c Claim) bool { return c.ID == id })
	if i < 0 {
		return nil
	}
	return &at.Claims[i]
}

// Of keeps one model's findings.
func (at AtPoint) Of(model string) AtPoint {
	at.Claims = slices.DeleteFunc(slices.Clone(at.Claims), func(c Claim) bool { return c.Model() != model })
	at.Published = slices.DeleteFunc(slices.Clone(at.Published), func(c Comparison) bool { return c.Model != model })
	return at
}

// Name is a reading's name, or the point's settings.
func (at AtPoint) Name() string {
	settings := make([]string, len(at.Labels))
	for i, label := range at.Labels {
		settings[i] = strings.TrimPrefix(label.Name+" = ", stage.Reading+" = ") + label.Value
	}
	return strings.Join(settings, ", ")
}

func (at AtPoint) count(verdict claim.Verdict) int {
	return len(slices.DeleteFunc(slices.Clone(at.Claims), func(c Claim) bool { return c.Verdict != verdict }))
}

// Tally counts the verdicts in a sentence.
func (at AtPoint) Tally() string {
	if at.count(claim.Holds) == len(at.Claims) && len(at.Claims) > 1 {
		return fmt.Sprintf("All %d claims hold.", len(at.Claims))
	}
	sentence := fmt.Sprintf("%d of %d claims hold", at.count(claim.Holds), len(at.Claims))
	words := map[claim.Verdict]string{claim.Mixed: "held for some seeds only", claim.Fails: "failed"}
	for _, verdict := range []claim.Verdict{claim.Mixed, claim.Fails, claim.NotJudged, claim.NotApplicable} {
		if n := at.count(verdict); n > 0 {
			sentence += fmt.Sprintf("; %d %s", n, cmp.Or(words[verdict], string(verdict)))
		}
	}
	return sentence + "."
}
