package stagetest

import (
	"strings"
	"testing"

	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/table"
	"example.org/repro/results/claim"
	"example.org/repro/results/source"
)

// Put sets one of the run's tables.
func Put[Row any](t testing.TB, r Run, of table.Of[Row], rows []Row) {
	t.Helper()
	var err error
	if r.Tables[of.Name()], err = of.Encode(rows); err != nil {
		t.Fatal(err)
	}
}

// Judge judges the tables of some runs, for a model named "model".
func Judge(t testing.TB, paper claim.Judge, runs ...Run) (rows claim.Rows) {
	t.Helper()
	from := source.Inputs(Env(t, stage.Stage{Spec: stage.Spec{Reads: paper.Tables()}}, runs...), 0)
	if paper.Judge("model", from, &rows); from.Err != nil {
		t.Fatal(from.Err)
	}
	return rows
}

// Doubts lists the claims that do not hold, each of which must give a reason.
func Doubts(t testing.TB, rows claim.Rows) string {
	t.Helper()
	var doubts []string
	for _, c := range rows.Claims {
		if c.Verdict != claim.Holds {
			doubts = append(doubts, strings.TrimPrefix(c.ID, "model.")+" "+string(c.Verdict))
		}
		if (c.Verdict == claim.Holds) != (c.Reason == "") {
			t.Errorf("%s %s, for the reason %q", c.ID, c.Verdict, c.Reason)
		}
	}
	return strings.Join(doubts, ", ")
}
