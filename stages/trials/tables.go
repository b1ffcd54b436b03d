package trials

import (
	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/table"
)

// Whose is the key columns that every table starts with.
type Whose struct {
	Seed      int32  `col:"seed,key" doc:"The seed."`
	Network   string `col:"network,key" doc:"The model's network, or its control."`
	Condition string `col:"condition,key" doc:"The condition. With pairs.factors, it is their levels with / between them."`
}

// Pair starts a row about one trial, if pairs.sequence is not set.
type Pair struct {
	Whose
	Prime  string `col:"prime,key" doc:"The first item; empty for a blank. There is a column for each item of pairs.sequence, and for each duration that the file gives."`
	Target string `col:"target,key" doc:"The item that is measured."`
}

// Moment is a step of a condition's trials.
type Moment struct {
	Step     int16  `col:"step,key" doc:"The time step. Trials are aligned at the target's onset, and the longest starts at step 1."`
	Showing  string `col:"showing" doc:"The item of pairs.sequence whose turn it is, or gap or rest, which are blank. It is mixed if the condition's trials differ."`
	InWindow bool   `col:"in_window" doc:"Whether the step lies in the N400 window of an item, in all the condition's trials."`
}

// What a Moment can be showing, other than an item.
const Gap, Rest, Mixed = "gap", "rest", "mixed"

// WaveSample is a step of a condition's mean simulated ERP.
type WaveSample struct {
	Whose
	Moment
	Value float32 `col:"value" doc:"The mean simulated ERP of the condition's trials."`
}

// TargetSample is a step of the mean simulated ERP of one target in one condition.
type TargetSample struct {
	Whose
	Target string  `col:"target,key" doc:"The item that is measured."`
	Step   int16   `col:"target_step,key" doc:"The time step, counted from the target's onset."`
	Value  float32 `col:"value" doc:"The mean simulated ERP of its trials."`
}

// Amplitude is a condition's N400 by one measure.
type Amplitude struct {
	Whose
	Measure string  `col:"measure,key" doc:"How the response to a target is summed up in one number."`
	Pairs   int32   `col:"pairs" doc:"The number of different trials."`
	Mean    float32 `col:"mean" doc:"The mean amplitude of the targets."`
	SE      float32 `col:"se" doc:"Its standard error over trials; 0 for a single trial, which has none."`
}

// LayerSample is a step of a recorded layer.
type LayerSample struct {
	Whose
	Layer string  `col:"layer,key" doc:"The layer."`
	Step  int16   `col:"step,key" doc:"The time step, as in the table of waves."`
	Value float32 `col:"value" doc:"The mean activation of its units over the condition's trials."`
}

// UnitSample is one unit's response to one trial.
type UnitSample struct {
	Pair
	Layer string  `col:"layer,key" doc:"The layer."`
	Unit  int16   `col:"unit,key" doc:"The unit."`
	Value float32 `col:"value" doc:"Its mean activation while the target is shown."`
}

// Tables are one model's.
type Tables struct {
	Trials      stage.Table
	Waves       table.Of[WaveSample]
	TargetWaves table.Of[TargetSample]
	Amplitudes  table.Of[Amplitude]
	Layers      table.Of[LayerSample]
	Units       table.Of[UnitSample]
}

// Declare names a model's tables with a prefix. Row describes its table of trials: a Pair, and then a column for each
// measure and peak_step.
func Declare[Row any](prefix string) Tables {
	return Tables{
		table.Declare[Row](prefix+"_trials", "The response to the target in each row of pairs.file. "+
			"The factors, the human data and the covariates follow, with those of the word list as target_NAME."),
		table.Declare[WaveSample](prefix+"_waves", "The mean simulated ERP of each condition of pairs.file."),
		table.Declare[TargetSample](prefix+"_target_waves", "The mean simulated ERP of each target in each condition, unless that takes more than 500,000 rows for a network."),
		table.Declare[Amplitude](prefix+"_amplitudes", "The N400 amplitude of each condition of pairs.file, by each measure."),
		table.Declare[LayerSample](prefix+"_layers", "The mean activity of each recorded layer in each condition."),
		table.Declare[UnitSample](prefix+"_units", "The response of each recorded unit to each trial, unless that takes more than 2 million rows for a network."),
	}
}

// All lists them, as a stage's Writes.
func (t Tables) All() []stage.Table {
	return []stage.Table{t.Trials, t.Waves, t.TargetWaves, t.Amplitudes, t.Layers, t.Units}
}
