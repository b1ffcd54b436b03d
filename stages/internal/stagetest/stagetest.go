// Package stagetest runs stages in tests, without the engine and its cache.
package stagetest

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/table"
)

// Set gives parameters as they are typed on a command line. The value of a file parameter is the file's content.
type Set map[string]string

// With is a copy of s with some changes.
func (s Set) With(changes Set) Set {
	merged := Set{}
	maps.Copy(merged, s)
	maps.Copy(merged, changes)
	return merged
}

// Run is some stages' tables and notes, for one seed and network.
type Run struct {
	Seed    int32
	Network string
	Tables  map[string][]byte
	Notes   []string
}

// Start runs stages in turn for the alpha network of seed 1.
func Start(t testing.TB, set Set, stages ...stage.Stage) Run {
	t.Helper()
	return Run{Seed: 1, Network: "alpha"}.Then(t, set, stages...)
}

// Then returns the run with the outputs of some more stages. Each takes the parameters that it declares.
func (r Run) Then(t testing.TB, set Set, stages ...stage.Stage) Run {
	t.Helper()
	for _, s := range stages {
		var err error
		if r, err = r.Try(t, set, s); err != nil {
			t.Fatalf("%s: %v", s.Name, err)
		}
	}
	return r
}

// Try validates a stage's parameters and runs it.
func (r Run) Try(t testing.TB, set Set, s stage.Stage) (Run, error) {
	params, err := r.params(set, s)
	if err != nil {
		return r, err
	}
	env := Env(t, s, r)
	err = s.Run(env, params)
	tables := map[string][]byte{}
	maps.Copy(tables, r.Tables)
	maps.Copy(tables, env.Tables)
	return Run{r.Seed, r.Network, tables, slices.Concat(r.Notes, env.Notes)}, err
}

// Env gives a stage one part of each input from each run that has it.
func Env(t testing.TB, s stage.Stage, runs ...Run) *stage.Env {
	env := stage.NewEnv(t.Context())
	for _, input := range s.Reads {
		name := input.Schema().Name
		env.Inputs[name] = nil
		for _, r := range runs {
			if data, ok := r.Tables[name]; ok {
				env.Inputs[name] = append(env.Inputs[name], stage.Part{Load: func() ([]byte, error) { return data, nil }})
			}
		}
	}
	return env
}

func (r Run) params(set Set, s stage.Stage) (reflect.Value, error) {
	declared, err := param.Analyse(s.Params)
	if err != nil {
		return reflect.Value{}, err
	}
	values := param.Values{}
	for _, d := range declared.Decls {
		text, given := set[string(d.Key)]
		if !given {
			continue
		}
		if d.Kind == param.File {
			text = string(d.Key)
		}
		if values[d.Key], err = d.Parse(text); err != nil {
			return reflect.Value{}, fmt.Errorf("%s: %w", d.Key, err)
		}
	}
	params, err := declared.Fill(values, r.Seed, r.Network, func(key string) ([]byte, error) { return []byte(set[key]), nil })
	if v, ok := params.Interface().(stage.Validator); ok && err == nil {
		err = v.Validate()
	}
	return params, err
}

// Validate is the error with which a stage refuses parameters before any work.
func Validate(set Set, s stage.Stage) error {
	_, err := Run{Seed: 1, Network: "alpha"}.params(set, s)
	return err
}

// Refuses checks that a stage refuses parameters before any work, with a message that has all the parts.
func Refuses(t testing.TB, set Set, s stage.Stage, parts ...string) {
	t.Helper()
	err := Validate(set, s)
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("%.200v: got the error %v, want one with %q", fmt.Sprint(set), err, part)
		}
	}
}

// Rows decodes one of the run's tables.
func Rows[Row any](t testing.TB, r Run, of table.Of[Row]) []Row {
	t.Helper()
	rows, err := of.Decode(r.Tables[of.Name()])
	if err != nil {
		t.Fatal(err)
	}
	return rows
}
