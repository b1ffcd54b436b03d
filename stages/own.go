package stages

import (
	"slices"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/table"
	"example.org/repro/results/findings"
	"example.org/repro/stages/own"
)

// WithOwn adds a request's own claims, published numbers and curves, if it has any, as one more model.
func (models Models) WithOwn(r manifest.Request) Models {
	m := Model{About: findings.About{Name: own.Name, Title: "your study"}, Charts: own.Charts(r.Curves), own: &r}
	if len(r.Claims)+len(r.Published) > 0 {
		m.Paper = own.Paper(r)
	} else if m.Charts == nil {
		return models
	}
	return append(slices.Clip(models), m)
}

// fixed leaves out the user's model. What that states goes into keys by name, so that a reason to run again can quote it.
func (models Models) fixed() Models {
	return slices.DeleteFunc(slices.Clone(models), func(m Model) bool { return m.own != nil })
}

// keyOwn puts the user's statements into the keys of the stage that judges or draws them.
func (models Models) keyOwn(s *pipeline.Stage) {
	i := slices.IndexFunc(models, func(m Model) bool { return m.own != nil })
	if i < 0 {
		return
	}
	stated, drawn := own.Keys(*models[i].own)
	if s.Gathers {
		stated = drawn
	}
	prepare := s.Prepare
	s.Prepare = func(b pipeline.Binding) (*pipeline.Job, error) {
		job, err := prepare(b)
		if job != nil {
			job.Params = stated
		}
		return job, err
	}
}

// CheckOwn refuses what is wrong with the user's statements, as far as that shows before any work.
func (models Models) CheckOwn(g *pipeline.Graph) error {
	schemas := map[string]table.Schema{}
	carries := slices.ContainsFunc(g.Stages.Params(), func(d param.Decl) bool { // a user's file can add columns
		return d.Kind == param.File && (g.Request.Params[d.Key].String() != "" ||
			slices.ContainsFunc(g.Points, func(p manifest.Point) bool { return p.Params[d.Key] != "" }))
	})
	if len(models.fixed()) < len(models) && !carries {
		for _, s := range models.Stages() {
			for _, t := range s.Writes {
				schemas[t.Schema().Name] = t.Schema()
			}
		}
	}
	return own.Check(g, schemas)
}
