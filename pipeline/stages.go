// Package pipeline is the engine. Plan expands stages into a graph of tasks over seeds, variants and the points of a
// sweep; an Engine runs the tasks that the cache lacks, and says why. It knows no model.
package pipeline

import (
	"slices"

	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/stage"
)

// Stage is a stage as the planner sees it, whether it is written in Go or is a user's program.
type Stage struct {
	Name   string
	Doc    string
	Reads  []string
	Needs  []string // as in stage.Spec
	Writes []string
	Params []param.Decl

	PerSeed bool
	// Variants, if any, gives the stage one task for each of them at every seed.
	Variants []stage.Variant
	// Gathers, Follows and AllAxes are as in stage.Spec.
	Gathers, Follows, AllAxes bool
	// Own marks a user's program.
	Own bool
	// Prepare checks the stage's parameters and binds them. The Job is nil if they do not ask for the stage.
	Prepare func(Binding) (*Job, error)
}

// Binding is what a stage is prepared with.
type Binding struct {
	// Values has the stage's own parameters, less those that the variant ignores.
	Values  param.Values
	Seed    int32 // the first
	Variant string
	Files   *Snapshot
	// Axes has, for a stage that gathers, the columns that the sweep gives each input table.
	Axes map[string][]manifest.Axis
}

// Job is a stage with its parameters, ready to run for any seed.
type Job struct {
	// These go into the action key beside the stage's parameters and inputs.
	Params                   param.Values
	Files, Environment, Code digest.Index
	// Software names what a user's program runs on, for a reader of the manifest. Environment holds it to account.
	Software []string
	// Volatile is the reason why no key can cover the job, which then always runs. It is empty for most.
	Volatile string
	// Witness, if set, is asked before the job's results are cached.
	Witness Witness
	Run     func(env *stage.Env, seed int32) error
}

// Stages is what a graph is planned from. Each comes after those whose tables it reads.
type Stages []*Stage

// Params lists each parameter once, in the order of the stages.
func (all Stages) Params() []param.Decl {
	var decls []param.Decl
	seen := map[param.Key]bool{}
	for _, s := range all {
		for _, d := range s.Params {
			if !seen[d.Key] {
				seen[d.Key], decls = true, append(decls, d)
			}
		}
	}
	return decls
}

// Writer is the stage that writes a table, or nil.
func (all Stages) Writer(table string) *Stage {
	for _, s := range all {
		if slices.Contains(s.Writes, table) {
			return s
		}
	}
	return nil
}

// Upstream lists the stages whose tables a stage reads.
func (all Stages) Upstream(s *Stage) []*Stage {
	var writers []*Stage
	for _, table := range s.Reads {
		if writer := all.Writer(table); writer != nil && !slices.Contains(writers, writer) {
			writers = append(writers, writer)
		}
	}
	return writers
}
