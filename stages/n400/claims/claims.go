// Package claims is the stage that judges the nine claims of the two papers.
//
// The thresholds are constants on purpose: a claim that can be loosened until it holds says nothing.
package claims

import (
	"errors"

	"example.org/repro/pipeline/stage"
	"example.org/repro/results/claimrows"
	"example.org/repro/stages/artphone/artrows"
	"example.org/repro/stages/n400/n400rows"
)

// Params is empty: the verdicts follow from the tables alone.
type Params struct{}

// Stage is the claims stage.
var Stage = stage.Define(stage.Spec{
	Name: "claims",
	Doc:  "Judges each claim of the two papers, over all seeds, and gives the numbers behind it.",
	Reads: []stage.Table{
		n400rows.PretrainAccuracy, n400rows.TrainAccuracy, n400rows.Waves, n400rows.Blank, n400rows.Reductions, n400rows.Bins,
		artrows.Peaks, artrows.Scores, artrows.Shares,
	},
	Writes: []stage.Table{claimrows.Claims, claimrows.Verdicts, claimrows.Evidence},
}, run)

// claim is a statement of a paper, with the way to judge it from one case: a seed's networks, or ARTphone's run.
type claim[Case any] struct {
	id, statement, criterion string
	judge                    func(Case, *evidence) claimrows.Verdict
}

func run(env *stage.Env, _ Params) error {
	seeds, err := readSeeds(env)
	if err != nil {
		return err
	}
	art, err := readARTphone(env)
	if err != nil {
		return err
	}
	var (
		claims   []claimrows.Claim
		verdicts []claimrows.SeedVerdict
		figures  []claimrows.Figure
	)
	for i, c := range n400Claims() {
		var e evidence
		var outcomes []claimrows.Verdict
		for _, s := range seeds {
			verdict := c.judge(s, &e)
			if i > 0 && verdict != claimrows.NotApplicable && !s.alpha.learned() {
				verdict = claimrows.NotJudged
			}
			outcomes = append(outcomes, verdict)
			verdicts = append(verdicts, claimrows.SeedVerdict{Claim: c.id, Seed: s.seed, Verdict: verdict})
		}
		claims, figures = append(claims, c.tally(outcomes...)), append(figures, e.rows(c.id)...)
	}
	for _, c := range artphoneClaims() {
		var e evidence
		claims = append(claims, c.tally(c.judge(art, &e)))
		figures = append(figures, e.rows(c.id)...)
	}
	return errors.Join(
		stage.Write(env, claimrows.Claims, claims),
		stage.Write(env, claimrows.Verdicts, verdicts),
		stage.Write(env, claimrows.Evidence, figures),
	)
}

func (c claim[Case]) tally(outcomes ...claimrows.Verdict) claimrows.Claim {
	count := map[claimrows.Verdict]int32{}
	for _, outcome := range outcomes {
		count[outcome]++
	}
	held, failed := count[claimrows.Holds], count[claimrows.Fails]
	row := claimrows.Claim{
		Claim: c.id, Held: held, Of: held + failed, Verdict: claimrows.NotApplicable, Statement: c.statement, Criterion: c.criterion,
	}
	switch {
	case held > 0 && failed > 0:
		row.Verdict = claimrows.Mixed
	case held > 0:
		row.Verdict = claimrows.Holds
	case failed > 0:
		row.Verdict = claimrows.Fails
	case count[claimrows.NotJudged] > 0:
		row.Verdict = claimrows.NotJudged
	}
	return row
}

func holdsIf(ok bool) claimrows.Verdict {
	if ok {
		return claimrows.Holds
	}
	return claimrows.Fails
}
