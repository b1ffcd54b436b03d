// Package study joins the engine to the model and to a user's folders: it plans a run from a config and flags, writes
// the output folder, and opens stored runs.
package study

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/codeid"
	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/script"
	"example.org/repro/stages"
	"example.org/repro/study/config"
)

// Order is what a user asks for.
type Order struct {
	// Sources is repro's own source, which code identity is derived from.
	Sources fs.FS
	Config  *config.File
	// From, if set, is a run to make again. It takes the place of the config.
	From *Stored
	// AllowCommands lets the programs that From names be started.
	AllowCommands bool
	// Robustness adds the readings of the robustness study.
	Robustness bool
	// Seeds, Sets and Varies are the flags of those names.
	Seeds        string
	Sets, Varies []string
	// Stages limits the run to these stages and what they need.
	Stages []string
	// Passive starts no program, and takes the environments of users' stages to be those of the last run.
	Passive bool
	// Deferred says that the programs of a passive order will be started elsewhere, and so must be allowed.
	Deferred bool
}

// Plan checks an order and expands it into a graph.
func (w *Workspace) Plan(ctx context.Context, order Order) (*pipeline.Graph, error) {
	module, err := codeid.Open(order.Sources)
	if err != nil {
		return nil, err
	}
	keepMemo, err := module.Recall(w.Cache)
	if err != nil {
		return nil, err
	}
	model, err := stages.Model(module)
	if err != nil {
		return nil, err
	}
	host := &script.Host{Context: ctx, Module: module}
	if order.Passive {
		host.Recall = w.recallEnvironment
	}
	scripts, err := order.scripts()
	if err == nil {
		model, err = script.Add(model, scripts, host)
	}
	if blamed, ok := errors.AsType[*script.Error](err); ok && order.From == nil {
		err = fmt.Errorf("%s: %w", order.Config.Where("stage."+strconv.Itoa(blamed.Index)), err)
	}
	if err != nil {
		return nil, err
	}

	builder := config.NewBuilder(model.Params())
	request, err := order.request(builder)
	if err != nil {
		return nil, err
	}
	request.Scripts = scripts
	files := &pipeline.Snapshot{}
	if order.From != nil {
		files.Source = w.fileSource(order.From, builder.FlagNames)
	}
	graph, err := pipeline.Plan(model, request, files)
	if err == nil && !order.Passive {
		keepMemo()
	}
	return graph, builder.Locate(err)
}

func (order Order) scripts() ([]manifest.Script, error) {
	if order.From == nil {
		return script.Expand(order.Config.Stages)
	}
	scripts := order.From.Manifest.Request.Scripts
	if len(scripts) == 0 || order.AllowCommands || order.Passive && !order.Deferred {
		return scripts, nil
	}
	var list strings.Builder
	for _, s := range scripts {
		fmt.Fprintf(&list, "\n  %s: %s", s.Name, script.CommandLine(s.Command))
		if len(s.Version) > 0 {
			fmt.Fprintf(&list, "\n  %s, version: %s", s.Name, script.CommandLine(s.Version))
		}
		if len(s.Env) > 0 {
			fmt.Fprintf(&list, "\n  %s is given the variables %s", s.Name, strings.Join(s.Env, ", "))
		}
	}
	return nil, fmt.Errorf("%s would start these commands; if you trust them, add --allow-commands:%s", order.From.Name, &list)
}

func (order Order) request(b *config.Builder) (manifest.Request, error) {
	var err error
	targets := order.Stages
	if order.From == nil {
		err = b.Apply(order.Config)
	} else if err = b.Repeat(order.From.Manifest.Request); err != nil {
		err = fmt.Errorf("%s: %w", order.From.Name, err)
	} else if len(targets) == 0 {
		targets = order.From.Manifest.Request.Stages
	}
	if err == nil && order.Robustness {
		var readings *config.File
		if readings, err = config.Parse("robustness.toml", stages.Robustness); err == nil {
			err = b.Apply(readings)
		}
	}
	if err == nil && order.Seeds != "" {
		err = b.Seeds(order.Seeds)
	}
	for _, text := range order.Sets {
		err = errors.Join(err, b.Set(text))
	}
	for _, text := range order.Varies {
		err = errors.Join(err, b.Vary(text))
	}
	if err != nil {
		return manifest.Request{}, err
	}
	request, err := b.Request()
	request.Stages = slices.Compact(slices.Sorted(slices.Values(targets)))
	return request, err
}

// recallEnvironment looks in the last run, and then in the cache's latest few.
func (w *Workspace) recallEnvironment(stageName string) digest.Index {
	const fewRuns = 10
	runs, _ := w.Cache.Runs() // without them the stage is said to run, which is the safe side
	m := w.Earlier()
	for i := 0; ; i++ {
		if m != nil {
			if at := slices.IndexFunc(m.Tasks, func(n manifest.TaskEntry) bool { return n.Action.Stage == stageName }); at >= 0 {
				return m.Tasks[at].Action.Environment
			}
		}
		if i == min(len(runs), fewRuns) {
			return nil
		}
		m, _ = w.Cache.Run(runs[i].ID)
	}
}

// Model is the built-in stages.
func Model(sources fs.FS) (pipeline.Stages, error) {
	module, err := codeid.Open(sources)
	if err != nil {
		return nil, err
	}
	return stages.Model(module)
}
