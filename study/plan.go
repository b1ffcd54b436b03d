package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/codeid"
	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/home"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/remote"
	"example.org/repro/pipeline/script"
	"example.org/repro/results/folder"
	"example.org/repro/simkernel/isa"
	"example.org/repro/stages"
	"example.org/repro/study/config"
)

// purpose says what becomes of the user's programs. Unless they are started here, their environments are taken to be
// those of the last run.
type purpose int

const (
	toRun    purpose = iota // they are started here
	toSubmit                // they are started elsewhere, and so must be allowed too
	toLook                  // they are not started
)

// plan is an order that is checked, and ready to start.
type plan struct {
	*Study
	order   Order
	started time.Time
	file    *config.File
	models  stages.Models
	graph   *pipeline.Graph
	// tasks are the graph's, or the shard's.
	tasks  []*pipeline.Task
	engine pipeline.Engine
	remote *remote.Remote // nil without one
}

func (s *Study) plan(ctx context.Context, order Order, purpose purpose) (*plan, error) {
	p := &plan{Study: s, order: order, started: time.Now(), engine: pipeline.Engine{
		Cache: s.Cache, Jobs: s.options.Jobs, Rerun: order.Rerun, Earlier: sync.OnceValue(s.earlier), Observer: s.options.Observer,
	}}
	err := isa.Check()
	if err != nil {
		return nil, err
	}
	if p.file, err = s.config(); err != nil {
		return nil, err
	}
	var from *stored
	if order.From != "" {
		if from, err = s.open(order.From); err != nil {
			return nil, err
		}
		defer from.close()
	}
	if purpose != toLook {
		if err := cmp.Or(order.checkAllowed(from), folder.CheckWritable(s.options.Out, false)); err != nil {
			return nil, err
		}
	}
	if p.graph, err = p.expand(ctx, from, purpose); err != nil {
		return nil, err
	}
	if p.tasks, err = p.graph.Shard(order.Shard); err != nil {
		return nil, err
	}
	p.remote, err = s.openRemote(p.file, remote.Options{Create: order.Push})
	if p.remote != nil {
		p.engine.Remote = p.remote
	}
	return p, err
}

func (p *plan) expand(ctx context.Context, from *stored, purpose purpose) (*pipeline.Graph, error) {
	module, err := codeid.Open(p.program.Sources)
	if err != nil {
		return nil, err
	}
	keepMemo, err := module.Recall(p.Cache)
	if err != nil {
		return nil, err
	}
	idle, err := p.chooseModels(from)
	if err != nil {
		return nil, err
	}
	stages, err := p.models.Compile(module)
	if err != nil {
		return nil, err
	}
	host := &script.Host{Context: ctx, Module: module}
	if purpose != toRun {
		host.Recall = p.recallEnvironment
	}
	scripts, err := p.scripts(from)
	if err == nil {
		stages, err = script.Add(stages, withDirs(scripts, home.Expand), host)
	}
	if blamed, ok := errors.AsType[*script.Error](err); ok && from == nil {
		err = fmt.Errorf("%s: %w", p.file.Where("stage."+strconv.Itoa(blamed.Index)), err)
	}
	if err != nil {
		return nil, err
	}

	builder := config.NewBuilder(stages.Params(), idle...)
	request, err := p.request(builder, from)
	if err != nil {
		return nil, err
	}
	request.Scripts = withDirs(scripts, home.Shorten)
	files := &pipeline.Snapshot{}
	files.Source = func(path string) ([]byte, error) {
		// A file that the order itself names is taken from this machine, even if the stored run read one of that name.
		if from == nil || builder.FlagNames(path) {
			return pipeline.ReadFile(path)
		}
		return p.input(from, path)
	}
	graph, err := pipeline.Plan(stages, request, files)
	if err == nil && purpose == toRun {
		keepMemo()
	}
	return graph, builder.Locate(err)
}

// scripts gives the user's stages, each with the names of its files.
func (p *plan) scripts(from *stored) ([]manifest.Script, error) {
	if from != nil && !from.followsProject() {
		return from.manifest.Request.Scripts, nil
	}
	current, err := script.Expand(withDirs(p.file.Stages, home.Expand))
	if from == nil || err != nil {
		return current, err
	}
	// A golden set has only the names that a stage's patterns matched then, and a new file is an edit too.
	scripts := withDirs(from.manifest.Request.Scripts, home.Expand)
	for i, old := range scripts {
		at := slices.IndexFunc(current, func(s manifest.Script) bool { return s.Name == old.Name && s.Dir == old.Dir })
		if at >= 0 {
			scripts[i].Files = current[at].Files
		}
	}
	return scripts, nil
}

func withDirs(scripts []manifest.Script, spell func(string) string) []manifest.Script {
	scripts = slices.Clone(scripts)
	for i := range scripts {
		scripts[i].Dir = spell(scripts[i].Dir)
	}
	return scripts
}

// earlier is the run that reasons are told against: the one in the output folder, else the cache's latest, else nil.
func (s *Study) earlier() (m *manifest.Manifest) {
	if view, err := folder.Open(s.options.Out); err == nil {
		defer view.Close()
		return view.Manifest
	}
	if runs, _ := s.Cache.Runs(); len(runs) > 0 {
		m, _ = s.Cache.Run(runs[0].ID) // reasons can do without
	}
	return m
}

// recallEnvironment looks in the last run, and then in the cache's latest few.
func (p *plan) recallEnvironment(stageName string) digest.Index {
	const fewRuns = 10
	runs, _ := p.Cache.Runs() // without them the stage is said to run, which is the safe side
	m := p.engine.Earlier()
	for i := 0; ; i++ {
		if m != nil {
			at := slices.IndexFunc(m.Tasks, func(t manifest.TaskEntry) bool { return t.Action.Stage == stageName })
			if at >= 0 {
				return m.Tasks[at].Action.Environment
			}
		}
		if i == min(len(runs), fewRuns) {
			return nil
		}
		m, _ = p.Cache.Run(runs[i].ID)
	}
}
