package stages

import (
	"errors"
	"fmt"

	"example.org/repro/pipeline/stage"
	"example.org/repro/results/claim"
	"example.org/repro/results/source"
)

// Judge judges each model by itself. Without tables, it says only what is claimed and was published.
func (models Models) Judge(from *source.Tables) claim.Rows {
	var rows claim.Rows
	for _, m := range models {
		if m.Paper != nil {
			m.Paper.Judge(m.Name, from, &rows)
		}
	}
	return rows
}

func (models Models) claimsStage() stage.Stage {
	s := stage.Define(stage.Spec{
		Name:    "claims",
		Doc:     "Judges each model's claims over all seeds, and sets our numbers beside the published ones.",
		Writes:  []stage.Table{claim.Claims, claim.Verdicts, claim.Evidence, claim.Published},
		AllAxes: true,
	}, func(env *stage.Env, _ struct{}) error {
		from := source.Inputs(env, 0)
		rows := models.Judge(from)
		return errors.Join(from.Err,
			stage.Write(env, claim.Claims, rows.Claims), stage.Write(env, claim.Verdicts, rows.Verdicts),
			stage.Write(env, claim.Evidence, rows.Evidence), stage.Write(env, claim.Published, rows.Published))
	})
	for _, m := range models {
		if m.Paper != nil {
			s.Reads, s.Packages = append(s.Reads, m.Paper.Tables()...), append(s.Packages, m.Paper.Packages()...)
		}
	}
	s.Constants = fmt.Sprint(models.fixed().Judge(&source.Tables{}))
	return s
}
