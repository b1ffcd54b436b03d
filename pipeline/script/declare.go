// Package script makes a stage of a user's program. The program runs without a shell, in a scratch folder that holds
// only copies of what the stage declares, and its key covers those copies and a fingerprint of its environment.
package script

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/suggest"
)

// Error blames one of the scripts.
type Error struct {
	// Index is the script's place in the list.
	Index int
	Name  string
	Err   error
}

func (e *Error) Error() string { return strings.TrimSpace("stage "+e.Name) + ": " + e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Add checks the scripts and adds a stage for each to the model. Every stage then comes after those that it reads from.
func Add(model pipeline.Stages, scripts []manifest.Script, host *Host) (pipeline.Stages, error) {
	for i, s := range scripts {
		if err := check(model, s); err != nil {
			return nil, &Error{i, s.Name, err}
		}
		model = append(model, &pipeline.Stage{
			Name: s.Name, Doc: "Runs " + CommandLine(s.Command) + ".", Reads: s.Inputs,
			Writes: slices.Sorted(maps.Keys(s.Outputs)), Params: Params(s), Own: true,
			PerSeed: s.Per == manifest.PerSeed, Gathers: s.Per == manifest.PerSweep,
			Prepare: func(b pipeline.Binding) (*pipeline.Job, error) { return host.prepare(s, b) },
		})
	}
	var tables []string
	for _, node := range model {
		tables = append(tables, node.Writes...)
	}
	for i, s := range scripts {
		for _, input := range s.Inputs {
			if !slices.Contains(tables, input) {
				return nil, &Error{i, s.Name, suggest.Unknown("input table", input, tables)}
			}
		}
	}
	stuck := sortStages(model)
	for i, s := range scripts {
		isThis := func(node *pipeline.Stage) bool { return node.Name == s.Name }
		for _, input := range s.Inputs {
			if writer := stuck.Writer(input); writer != nil && model.Needs(writer, isThis) {
				return nil, &Error{i, s.Name, fmt.Errorf("its inputs lead in a circle: stage %s, which writes %s, needs this one", writer.Name, input)}
			}
		}
	}
	return model, nil
}

// sortStages orders the stages by what they read, and otherwise keeps their order. It gives those that have no place.
func sortStages(model pipeline.Stages) pipeline.Stages {
	for pending := model; len(pending) > 0; pending = pending[1:] {
		next := slices.IndexFunc(pending, func(node *pipeline.Stage) bool {
			return !slices.ContainsFunc(model.Upstream(node), func(writer *pipeline.Stage) bool { return slices.Contains(pending, writer) })
		})
		if next < 0 {
			return pending
		}
		node := pending[next]
		copy(pending[1:next+1], pending[:next])
		pending[0] = node
	}
	return nil
}

func check(model pipeline.Stages, s manifest.Script) error {
	if s.Name == "" {
		return errors.New("it needs a name")
	}
	if err := manifest.CheckName(s.Name); err != nil {
		return fmt.Errorf("name: %w", err)
	}
	switch {
	case slices.ContainsFunc(model, func(n *pipeline.Stage) bool { return n.Name == s.Name }):
		return errors.New("another stage has that name")
	case len(s.Params) > 0 && slices.ContainsFunc(model.Params(), func(d param.Decl) bool { return strings.HasPrefix(string(d.Key), s.Name+".") }):
		return errors.New("a section of the model's parameters has that name")
	case len(s.Command) == 0 || s.Command[0] == "":
		return errors.New(`it needs a command, such as ["python3", "analysis.py"]`)
	case s.Format != "" && s.Format != "arrow" && s.Format != "csv":
		return fmt.Errorf(`format is "arrow" or "csv", not %q`, s.Format)
	case s.Per != "" && s.Per != manifest.PerSeed && s.Per != manifest.PerSweep:
		return fmt.Errorf("per is %q or %q, not %q", manifest.PerSeed, manifest.PerSweep, s.Per)
	case s.Per == manifest.PerSeed && s.Params[manifest.SeedKey] != "":
		return errors.New("params: repro sets seed itself; list the seeds at the top of the config, as in seeds = \"1-20\"")
	case len(s.Version) > 0 && s.Version[0] == "":
		return errors.New(`version needs a command, such as ["julia", "--version"]`)
	}
	if err := checkFiles(s); err != nil {
		return err
	}
	for _, name := range s.Env {
		if name, _, hasValue := strings.Cut(name, "="); hasValue || name == "" || strings.ContainsAny(name, "$ ,") {
			return fmt.Errorf(`env lists only names of variables, as in ["PYTHONPATH"]; found one that starts %q`, name)
		}
	}
	for _, key := range s.Params.Keys() {
		if err := manifest.CheckName(string(key)); err != nil {
			return fmt.Errorf("params: %w", err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Outputs)) {
		if err := manifest.CheckName(name); err != nil {
			return fmt.Errorf("outputs: %w", err)
		}
		if writer := model.Writer(name); writer != nil {
			return fmt.Errorf("outputs: stage %s already writes a table %s", writer.Name, name)
		}
	}
	return nil
}

// Params lets --set and --vary reach a script's parameters. Each has the type of its default.
func Params(s manifest.Script) []param.Decl {
	var decls []param.Decl
	for _, key := range s.Params.Keys() {
		d := param.Decl{
			Key: param.Key(s.Name) + "." + key, Default: s.Params[key], Kind: param.Float, Source: param.Setting,
			Doc: "A parameter of your stage " + s.Name + ".",
		}
		sample, elements := d.Default, []param.Value{}
		if d.List = json.Unmarshal([]byte(sample), &elements) == nil; len(elements) > 0 {
			sample = elements[0]
		}
		switch {
		case strings.HasPrefix(string(sample), `"`) || sample == "[]":
			d.Kind = param.String
		case sample == "true" || sample == "false":
			d.Kind = param.Bool
		}
		decls = append(decls, d)
	}
	return decls
}

// Respell applies home.ShortenAll or home.ExpandAll to the texts that a script gives its programs.
func Respell(s manifest.Script, spell func(string) string) manifest.Script {
	each := func(words []string) []string {
		words = slices.Clone(words)
		for i := range words {
			words[i] = spell(words[i])
		}
		return words
	}
	s.Command, s.Version, s.Params = each(s.Command), each(s.Version), maps.Clone(s.Params)
	for key, value := range s.Params {
		var texts []string
		if strings.HasPrefix(string(value), `"`) {
			s.Params[key] = param.Text(spell(value.String()))
		} else if json.Unmarshal([]byte(value), &texts) == nil {
			list, _ := json.Marshal(each(texts)) // strings cannot fail
			s.Params[key] = param.Value(list)
		}
	}
	return s
}
