package n400rows

import "example.org/repro/pipeline/table"

// Weight is one connection.
type Weight struct {
	Replicate
	From     string  `col:"from,key" doc:"The sending layer, or bias, or inh for the receiving layer's inhibitory unit."`
	To       string  `col:"to,key" doc:"The receiving layer, or inh for the sending layer's inhibitory unit."`
	FromUnit int16   `col:"from_unit,key" doc:"The sending unit; 1 for bias and inh."`
	ToUnit   int16   `col:"to_unit,key" doc:"The receiving unit; 1 for inh."`
	Value    float32 `col:"value" doc:"The weight."`
}

// CurveSample is the state of learning after some epochs.
type CurveSample struct {
	Replicate
	Epoch   int32   `col:"epoch,key" doc:"How many epochs have passed; 0 is the untrained network."`
	Loss    float32 `col:"loss" doc:"The cross-entropy, summed over items, units and scored steps."`
	Nearest float32 `col:"nearest" doc:"The percentage of items whose output is nearest to their own target."`
	Strict  float32 `col:"strict" doc:"The percentage of items with every output unit on the right side of 0.5."`
}

// Score says whether an item was learned.
type Score struct {
	Replicate
	Item    string `col:"item,key" doc:"The word or acronym."`
	Nearest bool   `col:"nearest" doc:"Whether no other item's target has a higher cosine with the output."`
	Strict  bool   `col:"strict" doc:"Whether every output unit is on the right side of 0.5."`
}

// The tables of the two training stages.
var (
	PretrainedWeights = table.Declare[Weight]("pretrained_weights", "The weights of hidden1 and the autoencoder after pretraining.")
	PretrainCurve     = table.Declare[CurveSample]("pretrain_curve", "The autoencoder's learning curve.")
	PretrainAccuracy  = table.Declare[Score]("pretrain_accuracy", "Which spellings the autoencoder reproduces after pretraining.")

	Weights       = table.Declare[Weight]("weights", "All weights of the trained network.")
	TrainCurve    = table.Declare[CurveSample]("train_curve", "The learning curve of semantic training.")
	TrainAccuracy = table.Declare[Score]("train_accuracy", "Which meanings the trained network recovers.")
)
