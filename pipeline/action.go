package pipeline

import (
	"encoding/json"
	"strconv"

	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/stage"
)

// pointsInput stands among a gathering task's inputs for the points' labels and failures.
const pointsInput = "(points)"

// part is an input object with the point that it belongs to.
type part struct {
	hash  digest.Hash
	point int
}

// resolved is a task with its inputs looked up.
type resolved struct {
	action manifest.Action
	parts  map[string][]part
	points []stage.Point
	// blocked is the first outcome that keeps the task from running: one that failed, or is yet to come.
	blocked *Outcome
}

// resolve builds a task's action from the outcomes of the tasks before it.
func (g *Graph) resolve(t *Task, outcomes map[*Task]*Outcome) resolved {
	r := resolved{parts: map[string][]part{}, action: manifest.Action{
		Stage: t.Stage.Name, Params: t.job.params, Files: t.job.Files, Environment: t.job.Environment, Code: t.job.Code,
		Inputs: digest.Index{},
	}}
	if t.Stage.PerSeed {
		r.action.Params = t.job.params.With(param.Values{manifest.SeedKey: param.Value(strconv.Itoa(int(t.Seed)))})
	}
	if t.Variant != "" {
		r.action.Params[manifest.VariantKey] = param.Text(t.Variant)
	}
	if t.Stage.Gathers {
		r.points = g.gatheredPoints(t, outcomes)
		text, _ := json.Marshal(r.points) // strings cannot fail
		r.action.Inputs[pointsInput] = digest.Of(text)
	}
	for _, input := range t.Inputs {
		var parts []part
		for _, source := range input.From {
			from := outcomes[source.Task]
			switch object, written := from.Table(input.Table); {
			case t.Stage.Gathers && r.points[source.Point].Failure != "":
			case !from.Status.done() && !from.foreseen && r.blocked == nil:
				r.blocked = from
			case written:
				parts = append(parts, part{object.Hash, source.Point})
			}
		}
		if r.parts[input.Table] = parts; len(parts) > 0 {
			r.action.Inputs[input.Table] = hashParts(parts)
		}
	}
	return r
}

func (g *Graph) gatheredPoints(t *Task, outcomes map[*Task]*Outcome) []stage.Point {
	points := make([]stage.Point, len(g.Points))
	for i, point := range g.Points {
		points[i].Labels = point.Labels
	}
	for _, input := range t.Inputs {
		for _, source := range input.From {
			if point := &points[source.Point]; point.Failure == "" {
				point.Failure = outcomes[source.Task].Failure
			}
		}
	}
	return points
}

// hashParts is a lone part's own hash, so that a record names the object that it read.
func hashParts(parts []part) digest.Hash {
	if len(parts) == 1 && parts[0].point == 0 {
		return parts[0].hash
	}
	var text []byte
	for _, p := range parts {
		text = append(append(strconv.AppendInt(text, int64(p.point), 10), ':'), p.hash[:]...)
	}
	return digest.Of(text)
}
