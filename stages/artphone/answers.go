package artphone

import (
	"math"
	"slices"

	"example.org/repro/pipeline/stage"
	"example.org/repro/results/chart"
	"example.org/repro/results/source"
	"example.org/repro/stages/answers"
	"example.org/repro/stages/artphone/artrows"
	"example.org/repro/stages/trials"
)

var experiment = &answers.Experiment{Reads: []stage.Table{artrows.Stimuli, artrows.Responses}, Read: readStimuli, Package: stage.PackageOf(readStimuli)}

// readStimuli keeps words and nonwords apart, as their scores come from different chunks.
func readStimuli(from *source.Tables, _ *trials.Design) (*answers.Data, error) {
	stimuli := source.First(from, artrows.Stimuli)
	if len(stimuli) == 0 {
		return nil, nil
	}
	data := &answers.Data{Name: func(i int) string { return stimuli[i].Stimulus }}
	data.Factors = []string{"condition"}
	var conditions, types chart.Ordered[string]
	numbers := map[string]int32{}
	for i, s := range stimuli {
		numbers[s.Stimulus] = int32(i)
		data.Trials = append(data.Trials, trials.Trial{Condition: int32(conditions.Add(s.Condition)), Target: int32(i)})
		if types.Add(s.Type) == len(data.Networks) {
			scores := answers.Measure{Name: "score", Values: slices.Repeat([]float64{math.NaN()}, len(stimuli))}
			data.Networks = append(data.Networks, &answers.Network{Name: s.Type + "s", Measures: []answers.Measure{scores}})
		}
		data.Networks[types.Add(s.Type)].Measures[0].Values[i] = float64(s.Score)
	}
	for _, name := range conditions.Values {
		if name == "" {
			name = "no condition"
		}
		data.Conditions = append(data.Conditions, trials.Condition{Name: name, Levels: []string{name}})
	}
	for responses := range source.Columns(from, artrows.Responses.Name()) {
		stimulusOf := make([]int32, responses.Len())
		for row := range stimulusOf {
			stimulusOf[row] = numbers[responses.Columns[0].Label(row)]
		}
		data.Responses = trials.PeopleIn(responses).Responses(stimulusOf)
	}
	for t := range source.Columns(from, artrows.Stimuli.Name()) {
		data.Covariates = t.Columns[len(artrows.Stimuli.Schema().Fields):]
	}
	return data, nil
}
