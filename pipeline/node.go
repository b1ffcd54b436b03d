// Package pipeline is the engine. Plan expands stages into a graph of tasks over seeds, networks and the points of a
// sweep; an Engine runs the tasks that the cache lacks, and says why. It knows no model.
package pipeline

import (
	"fmt"
	"slices"

	"example.org/repro/pipeline/codeid"
	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/stage"
)

// Model is what a graph is planned from.
type Model struct {
	// Nodes come after those whose tables they read.
	Nodes    []*Node
	Networks []Network
}

// Network is a variant of the model that every per-network stage runs for.
type Network struct {
	Name string
	// Ignores is a prefix of the parameter keys that mean nothing to this network. They stay out of its action keys.
	Ignores string
}

// Node is a stage as the planner sees it, whether it is built in or a user's program.
type Node struct {
	Name   string
	Doc    string
	Reads  []string
	Writes []string
	Params []param.Decl

	PerSeed, PerNetwork, Gathers bool
	// AllAxes gives the node's tables a column for every varied key of a sweep, not only for those they depend on.
	AllAxes bool
	// Own marks a user's stage.
	Own bool

	// Prepare checks the node's parameters and binds them. The Job is nil if they do not ask for the node.
	Prepare func(Binding) (*Job, error)
}

// Binding is what a node is prepared with.
type Binding struct {
	// Values has the node's own parameters, less those that the network ignores.
	Values  param.Values
	Seed    int32 // the first
	Network string
	Files   *Snapshot
}

// Job is a node with its parameters, ready to run for any seed.
type Job struct {
	// These go into the action key beside the node's parameters and inputs.
	Params                   param.Values
	Files, Environment, Code digest.Index
	// Volatile is the reason why no key can cover the job, which then always runs. It is empty for most.
	Volatile string
	Run      func(env *stage.Env, seed int32) error
}

// Compile makes a Node of a built-in stage, with its code identity from the module's sources.
func Compile(s stage.Stage, module *codeid.Module) (*Node, error) {
	params, err := param.Analyse(s.Params)
	if err != nil {
		return nil, fmt.Errorf("stage %s: %w", s.Name, err)
	}
	node := &Node{
		Name: s.Name, Doc: s.Doc, Reads: tableNames(s.Reads), Writes: tableNames(s.Writes), Params: params.Decls,
		PerSeed: params.PerSeed(), PerNetwork: params.PerNetwork(), Gathers: s.Gathers,
	}
	node.Prepare = func(b Binding) (*Job, error) {
		filled, err := params.Fill(b.Values, b.Seed, b.Network, b.Files.Read)
		if err != nil {
			return nil, err
		}
		if validator, ok := filled.Interface().(stage.Validator); ok {
			if err := validator.Validate(); err != nil {
				return nil, err
			}
		}
		if optional, ok := filled.Interface().(stage.Optional); ok && !optional.Wanted() {
			return nil, nil
		}
		code, err := module.Identity(s.Params.PkgPath())
		return &Job{Code: code, Run: func(env *stage.Env, seed int32) error {
			filled, err := params.Fill(b.Values, seed, b.Network, b.Files.Read)
			if err != nil {
				return err
			}
			return s.Run(env, filled)
		}}, err
	}
	return node, nil
}

func tableNames(tables []stage.Table) []string {
	names := make([]string, len(tables))
	for i, t := range tables {
		names[i] = t.Schema().Name
	}
	return names
}

// Params lists each parameter once, in the order of the nodes.
func (m *Model) Params() []param.Decl {
	var decls []param.Decl
	seen := map[param.Key]bool{}
	for _, node := range m.Nodes {
		for _, d := range node.Params {
			if !seen[d.Key] {
				seen[d.Key], decls = true, append(decls, d)
			}
		}
	}
	return decls
}

// Writer is the node that writes a table, or nil.
func (m *Model) Writer(table string) *Node {
	for _, node := range m.Nodes {
		if slices.Contains(node.Writes, table) {
			return node
		}
	}
	return nil
}

// Upstream lists the nodes whose tables a node reads.
func (m *Model) Upstream(node *Node) []*Node {
	var writers []*Node
	for _, table := range node.Reads {
		if writer := m.Writer(table); writer != nil && !slices.Contains(writers, writer) {
			writers = append(writers, writer)
		}
	}
	return writers
}
