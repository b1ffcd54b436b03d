// Package experiment is the stage that shows the trained network a user's own pairs of prime and target.
package experiment

import (
	"errors"

	"example.org/repro/pipeline/stage"
	"example.org/repro/simkernel/erp"
	"example.org/repro/simkernel/sample"
	"example.org/repro/stages/n400/internal/network"
	"example.org/repro/stages/n400/internal/trial"
	"example.org/repro/stages/n400/n400rows"
	"example.org/repro/stages/sheet"
	"example.org/repro/stages/wordlist"
)

// Params is all that the stage reads.
type Params struct {
	stage.Replicate
	File   stage.File   `param:"pairs.file" default:"" source:"setting" doc:"Your own experiment: a table (CSV, TSV or .xlsx) with the columns prime, target and optionally condition. An empty prime is a blank."`
	Format sheet.Format `param:"pairs"`
	// The stage spells the strings itself, so that one which cannot be spelt is refused before any training.
	Spelling wordlist.Source
	Layout   trial.Layout
	Units    network.Whole
}

// Stage is the experiment stage.
var Stage = stage.Define(stage.Spec{
	Name:   "experiment",
	Doc:    "Shows the pairs of pairs.file, and gives the wave and the N400 amplitude of each condition.",
	Reads:  []stage.Table{n400rows.Weights},
	Writes: []stage.Table{n400rows.ExperimentTrials, n400rows.ExperimentWaves, n400rows.ExperimentAmplitudes},
}, run)

// Wanted implements stage.Optional.
func (p Params) Wanted() bool { return p.File.Given }

// Validate implements stage.Validator.
func (p Params) Validate() error {
	if !p.Wanted() {
		return nil
	}
	_, err := p.load()
	return err
}

func (p Params) load() (stimuli, error) {
	if err := p.Layout.Check(); err != nil {
		return stimuli{}, err
	}
	alphabet, _, err := p.Spelling.Load()
	if err != nil {
		return stimuli{}, err
	}
	s, err := p.parse(alphabet)
	if err == nil {
		err = p.Layout.CheckSize(len(s.pairs))
	}
	if err != nil {
		return s, &stage.ParamError{Key: "pairs.file", Err: err}
	}
	return s, nil
}

// bytes estimates the stage's memory.
func (p Params) bytes(s stimuli, sizes erp.Sizes) int64 {
	const parsedPair = 1000 // what reading a line of the file allocates
	timing, pairs := p.Layout.Timing(), len(s.pairs)
	return network.WeightBytes(sizes, erp.Early, erp.Late) + erp.PairsBytes(sizes, pairs, timing) +
		int64(pairs)*parsedPair + int64(len(s.patterns))*int64(5*sizes.Input) +
		network.TableBytes(n400rows.ExperimentTrials, pairs) +
		network.TableBytes(n400rows.ExperimentWaves, min(pairs, maxConditions)*timing.Steps())
}

func run(env *stage.Env, p Params) error {
	s, err := p.load()
	if err != nil {
		return err
	}
	weights, sizes, err := network.ReadWeights(env, n400rows.Weights)
	if err != nil {
		return err
	}
	if err := env.Reserve(p.bytes(s, sizes)); err != nil {
		return err
	}
	inputs, pairs := s.trials()
	done := 0
	serp, err := erp.RunPairs(env.Context, p.Units.Config(p.Network, sizes), weights, inputs, pairs, p.Layout.Timing(), func(a *erp.Activity) {
		done += len(a.Pairs)
		env.Progress(done, len(pairs))
	})
	if err != nil {
		return err
	}

	of := network.Replicate(p.Replicate)
	trials := make([]n400rows.ExperimentTrial, len(pairs))
	for i, pair := range s.pairs {
		trials[i] = n400rows.ExperimentTrial{
			Replicate: of, Condition: pair.condition, Prime: pair.prime, Target: pair.target, Amplitudes: p.Layout.Measure(serp[i], trial.Target),
		}
	}
	var waves []n400rows.ExperimentWaveSample
	var amplitudes []n400rows.ExperimentAmplitude
	for from, to := 0, 0; from < len(trials); from = to {
		condition := trials[from].Condition
		for to < len(trials) && trials[to].Condition == condition {
			to++
		}
		for i, value := range trial.MeanWave(serp[from:to]) {
			waves = append(waves, n400rows.ExperimentWaveSample{Replicate: of, Condition: condition, Moment: p.Layout.Moment(i + 1), Value: value})
		}
		for _, measure := range p.Layout.Measures() {
			amplitudes = append(amplitudes, amplitude(trials[from:to], measure))
		}
	}
	return errors.Join(
		s.writeTrials(env, p.Layout.Measured(n400rows.ExperimentTrials.Table(trials))),
		stage.Write(env, n400rows.ExperimentWaves, waves),
		stage.Write(env, n400rows.ExperimentAmplitudes, amplitudes),
	)
}

// amplitude sums up the trials of one condition.
func amplitude(trials []n400rows.ExperimentTrial, measure n400rows.Measure) n400rows.ExperimentAmplitude {
	var values sample.Sample
	for _, t := range trials {
		values.Add(float64(t.By(measure)))
	}
	return n400rows.ExperimentAmplitude{
		Replicate: trials[0].Replicate, Condition: trials[0].Condition, Measure: measure,
		Pairs: int32(values.N), Mean: float32(values.Mean), SE: float32(values.StandardError()),
	}
}
