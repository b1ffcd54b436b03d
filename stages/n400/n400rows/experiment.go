package n400rows

import "example.org/repro/pipeline/table"

// ExperimentTrial is one row of the user's list of pairs.
type ExperimentTrial struct {
	Replicate
	Condition string `col:"condition,key" doc:"The condition, as the list of pairs names it."`
	Prime     string `col:"prime,key" doc:"The first item; empty for a blank."`
	Target    string `col:"target,key" doc:"The second item."`
	Amplitudes
}

// ExperimentWaveSample is a step of a condition's mean simulated ERP.
type ExperimentWaveSample struct {
	Replicate
	Condition string `col:"condition,key" doc:"The condition."`
	Moment
	Value float32 `col:"value" doc:"The mean activation of the semantic units, over the condition's pairs."`
}

// ExperimentAmplitude is a condition's N400 by one measure.
type ExperimentAmplitude struct {
	Replicate
	Condition string  `col:"condition,key" doc:"The condition."`
	Measure   Measure `col:"measure,key" doc:"window, whole item, peak or half maximum."`
	Pairs     int32   `col:"pairs" doc:"The number of pairs."`
	Mean      float32 `col:"mean" doc:"The mean amplitude of the targets."`
	SE        float32 `col:"se" doc:"Its standard error over pairs; 0 for a single pair."`
}

// The tables of the experiment stage.
var (
	ExperimentTrials     = table.Declare[ExperimentTrial]("experiment_trials", "The response to the target in each pair of pairs.file.")
	ExperimentWaves      = table.Declare[ExperimentWaveSample]("experiment_waves", "The mean simulated ERP of each condition of pairs.file.")
	ExperimentAmplitudes = table.Declare[ExperimentAmplitude]("experiment_amplitudes", "The N400 amplitude of each condition of pairs.file, by each measure.")
)
