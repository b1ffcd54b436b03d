// Package stimuli is the stage that runs ARTphone on a user's words and nonwords, within a real lexicon.
package stimuli

import (
	"cmp"
	"errors"
	"slices"

	"example.org/repro/pipeline/stage"
	"example.org/repro/simkernel/art"
	"example.org/repro/stages/artphone/artparams"
	"example.org/repro/stages/artphone/artrows"
	"example.org/repro/stages/pronounce"
)

// Stage runs when a list of stimuli is given.
var Stage = stage.Define(stage.Spec{
	Name:   "stimuli",
	Doc:    "Runs ARTphone on listed words and nonwords, with neighbours and probabilities from a pronunciation dictionary.",
	Writes: []stage.Table{artrows.Stimuli, artrows.Neighbours, artrows.StimulusTraces},
}, run)

// Params are the stage's parameters.
type Params struct {
	Model   artparams.Model   `param:"artphone"`
	Tracing artparams.Tracing `param:"artphone"`
	Stimuli Settings          `param:"stimuli"`
}

// Settings name the files, and say how probabilities become gains.
type Settings struct {
	File       stage.File `param:"file" source:"setting" doc:"Words, or phonemes such as B L IH K: a plain list, or a table with the column stimulus and optionally phonemes and condition."`
	Dictionary stage.File `param:"dictionary" source:"setting" doc:"A pronunciation dictionary in CMUdict's format, which is the model's lexicon."`
	MSub       float64    `param:"m_sub" default:"1.4" range:"[0,10]" source:"reading" doc:"The m that a phoneme or biphone nears as its probability grows. One that never occurs has 1, and a typical one lies halfway."`
	MLex       float64    `param:"m_lex" default:"1.1" range:"[0,10]" source:"reading" doc:"The same for a stimulus's word chunks, by the mean of its phonemes and biphones."`
}

const (
	fileKey       = "stimuli.file"
	dictionaryKey = "stimuli.dictionary"

	maxTraceRows = 5_000_000
	batchSize    = 64 // stimuli whose traces of all nodes are in memory at once
)

// Wanted is true if either file is given, so that one without the other is reported.
func (p Params) Wanted() bool { return p.Stimuli.File.Given || p.Stimuli.Dictionary.Given }

// Validate leaves the files' content to the stage, since it also runs when everything is cached.
func (p Params) Validate() error {
	switch {
	case !p.Wanted():
		return nil
	case !p.Stimuli.Dictionary.Given:
		return stage.Invalid(dictionaryKey, "%s needs a pronunciation dictionary in CMUdict's format", fileKey)
	case !p.Stimuli.File.Given:
		return stage.Invalid(fileKey, "%s is set, but there is no list of stimuli to run", dictionaryKey)
	}
	return p.Model.Validate()
}

// solver follows every stimulus equally long after its last phoneme.
func (p Params) solver(phonemes int) art.Solver {
	s := art.Solver(p.Model.Solver)
	s.Duration += float64(float64(phonemes-art.ExperimentItems) * p.Model.PulseSpacing)
	return s
}

func run(env *stage.Env, p Params) error {
	dictionary, err := pronounce.Parse(p.Stimuli.Dictionary.Data)
	if err != nil {
		return &stage.ParamError{Key: dictionaryKey, Err: err}
	}
	list, err := readList(p.Stimuli.File.Data, dictionary)
	if err != nil {
		return &stage.ParamError{Key: fileKey, Err: err}
	}
	noteHomophones(env, list)
	s, err := newStudy(p, dictionary, list)
	if err != nil {
		return err
	}
	done := 0
	for _, group := range groupByNetwork(list) {
		for batch := range slices.Chunk(group, batchSize) {
			if err := cmp.Or(env.Context.Err(), s.simulate(batch)); err != nil {
				return err
			}
			done += len(batch)
			env.Progress(done, len(list))
		}
	}
	return errors.Join(stage.Write(env, artrows.Stimuli, s.results),
		stage.Write(env, artrows.Neighbours, slices.Concat(s.neighbours...)), stage.Write(env, artrows.StimulusTraces, s.traces))
}

// noteHomophones warns of what was probably meant as a nonword.
func noteHomophones(env *stage.Env, list []stimulus) {
	var found []stimulus
	for _, s := range list {
		if s.word != "" && !s.listed {
			found = append(found, s)
		}
	}
	if len(found) > 0 {
		env.Note("%d of the stimuli given as phonemes sound like a word of the dictionary and run as words, first %q as %q",
			len(found), found[0].name, found[0].word)
	}
}

// groupByNetwork gives the indices of the stimuli that can share vector lanes.
func groupByNetwork(list []stimulus) [][]int {
	groups := make([][]int, 2*(pronounce.MaxPhonemes+1))
	for i, s := range list {
		group := 2 * len(s.form)
		if s.word != "" {
			group++
		}
		groups[group] = append(groups[group], i)
	}
	return groups
}
