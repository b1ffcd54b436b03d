// Package artmaps is the stage that traces ARTphone at one point and maps its patterns over inhibition and masking.
package artmaps

import (
	"errors"
	"fmt"

	"example.org/repro/pipeline/stage"
	"example.org/repro/simkernel/art"
	"example.org/repro/stages/artphone/artparams"
	"example.org/repro/stages/artphone/artrows"
)

// Stage runs ARTphone.
var Stage = stage.Define(stage.Spec{
	Name:   "artphone",
	Doc:    "Traces ARTphone at one point, and maps its patterns over inhibition and masking.",
	Writes: []stage.Table{artrows.Peaks, artrows.Scores, artrows.Traces, artrows.Shares, artrows.Cells},
}, run)

// Params are the stage's parameters.
type Params struct {
	Experiment artparams.Experiment `param:"artphone"`
	Tracing    artparams.Tracing    `param:"artphone"`
	Maps       Maps                 `param:"artphone"`
}

// Validate checks the parameters against each other.
func (p Params) Validate() error {
	if err := p.Experiment.Validate(); err != nil {
		return err
	}
	return p.Maps.validate(p.Experiment.Solver)
}

func run(env *stage.Env, p Params) error {
	if err := tracePoint(env, p); err != nil {
		return err
	}
	return drawMaps(env, p)
}

func tracePoint(env *stage.Env, p Params) error {
	var (
		peaks  []artrows.Peak
		scores []artrows.Score
		traces []artrows.Trace
	)
	design, point := p.Experiment.Design(), p.Experiment.Point()
	for _, c := range art.Conditions() {
		trace, err := design.Trace(c, point, p.Tracing.Interval)
		if err != nil {
			return fmt.Errorf("condition %s at the traced point: %w (artphone.step)", c, err)
		}
		net, condition := design.Network(c), string(c)
		for i, node := range net.Nodes {
			name := node.Name()
			peaks = append(peaks, artrows.Peak{Condition: condition, Node: name, Role: string(node.Role), Value: trace.Peaks[i], Time: trace.PeakTimes[i]})
			for _, sample := range trace.Samples {
				traces = append(traces, artrows.Trace{Condition: condition, Node: name, Time: sample.Time, Activity: max(sample.Activity[i], 0)})
			}
		}
		i := net.Scored(trace.Peaks)
		scores = append(scores, artrows.Score{Condition: condition, Node: net.Nodes[i].Name(), Score: trace.Peaks[i], Ceiling: float32(point.Beta)})
	}
	return errors.Join(
		stage.Write(env, artrows.Peaks, peaks), stage.Write(env, artrows.Scores, scores), stage.Write(env, artrows.Traces, traces))
}
