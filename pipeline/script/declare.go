// Package script makes a stage of a user's program. The program runs without a shell, in a scratch folder that holds
// only copies of what the stage declares, and its key covers those copies and a fingerprint of its environment.
package script

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/suggest"
)

// MaxFiles is the limit for the files of one stage.
const MaxFiles = 10_000

// Error blames one of the scripts.
type Error struct {
	// Index is the script's place in the list.
	Index int
	Name  string
	Err   error
}

func (e *Error) Error() string { return fmt.Sprintf("stage %s: %v", e.Name, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// Expand replaces the patterns among the scripts' files by the names that they match now.
func Expand(scripts []manifest.Script) ([]manifest.Script, error) {
	scripts = slices.Clone(scripts)
	for i, s := range scripts {
		var names []string
		for _, pattern := range s.Files {
			matches, err := match(s.Dir, path.Clean(filepath.ToSlash(pattern)))
			if names = append(names, matches...); err == nil && len(names) > MaxFiles {
				err = fmt.Errorf("more than the limit of %d files", MaxFiles)
			}
			if err != nil {
				return nil, &Error{i, s.Name, fmt.Errorf("files: %q: %w", pattern, err)}
			}
		}
		slices.Sort(names)
		scripts[i].Files = slices.Compact(names)
	}
	return scripts, nil
}

func match(dir, pattern string) ([]string, error) {
	if !filepath.IsLocal(pattern) {
		return nil, errors.New("it must lie in the config's folder, or below")
	}
	if info, err := os.Stat(filepath.Join(dir, pattern)); err == nil && !info.IsDir() {
		return []string{pattern}, nil
	} else if err == nil {
		pattern += "/**"
	}
	matches, err := doublestar.Glob(os.DirFS(dir), pattern, doublestar.WithFilesOnly(), doublestar.WithFailOnIOErrors())
	if err == nil && len(matches) == 0 {
		err = errors.New("no such file")
	}
	return matches, err
}

// Add checks the scripts and appends a node for each to the model, after those that it reads from.
func Add(model *pipeline.Model, scripts []manifest.Script, host *Host) error {
	builtIn := len(model.Nodes)
	for i, s := range scripts {
		if err := check(model, s); err != nil {
			return &Error{i, s.Name, err}
		}
		model.Nodes = append(model.Nodes, &pipeline.Node{
			Name: s.Name, Doc: "Runs " + CommandLine(s.Command) + ".", Reads: s.Inputs,
			Writes: slices.Sorted(maps.Keys(s.Outputs)), Params: Params(s), Own: true,
			Prepare: func(b pipeline.Binding) (*pipeline.Job, error) { return host.prepare(s, b) },
		})
	}
	var tables []string
	for _, node := range model.Nodes {
		tables = append(tables, node.Writes...)
	}
	for i, s := range scripts {
		for _, input := range s.Inputs {
			if !slices.Contains(tables, input) {
				return &Error{i, s.Name, suggest.Unknown("input table", input, tables)}
			}
		}
	}
	return sortNodes(model, builtIn)
}

// sortNodes orders the nodes from start on by what they read, and otherwise keeps their order.
func sortNodes(model *pipeline.Model, start int) error {
	for pending := model.Nodes[start:]; len(pending) > 0; pending = pending[1:] {
		next := slices.IndexFunc(pending, func(node *pipeline.Node) bool {
			return !slices.ContainsFunc(model.Upstream(node), func(writer *pipeline.Node) bool { return slices.Contains(pending, writer) })
		})
		if next < 0 {
			return fmt.Errorf("stage %s: its inputs lead in a circle", pending[0].Name)
		}
		node := pending[next]
		copy(pending[1:next+1], pending[:next])
		pending[0] = node
	}
	return nil
}

func check(model *pipeline.Model, s manifest.Script) error {
	if err := manifest.CheckName(s.Name); err != nil {
		return fmt.Errorf("name: %w", err)
	}
	switch {
	case slices.ContainsFunc(model.Nodes, func(n *pipeline.Node) bool { return n.Name == s.Name }):
		return errors.New("another stage has that name")
	case len(s.Params) > 0 && slices.ContainsFunc(model.Params(), func(d param.Decl) bool { return strings.HasPrefix(string(d.Key), s.Name+".") }):
		return errors.New("a section of the model's parameters has that name")
	case len(s.Command) == 0 || s.Command[0] == "":
		return errors.New(`it needs a command, such as ["python3", "analysis.py"]`)
	case s.Format != "" && s.Format != "arrow" && s.Format != "csv":
		return fmt.Errorf(`format is "arrow" or "csv", not %q`, s.Format)
	case s.Lock != "" && !filepath.IsLocal(s.Lock):
		return errors.New("lock must lie in the config's folder, or below")
	}
	for _, word := range s.Command[1:] {
		if info, err := os.Stat(word); err == nil && info.Mode().IsRegular() && filepath.IsAbs(word) {
			return fmt.Errorf("a change to %s would go unnoticed; list it in files, and give its relative path", word)
		}
	}
	for _, name := range s.Files {
		if top, _, _ := strings.Cut(name, "/"); !filepath.IsLocal(name) || slices.Contains(reserved, top) {
			return fmt.Errorf("files: %s must lie in the config's folder, but not in %s", name, strings.Join(reserved, ", "))
		}
	}
	for key := range s.Params {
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
