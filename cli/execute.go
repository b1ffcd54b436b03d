package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/remote"
	"example.org/repro/results/claimrows"
	"example.org/repro/results/summary"
	"example.org/repro/simkernel/isa"
	"example.org/repro/study"
	"example.org/repro/study/config"
)

// planned is a run that is ready to start.
type planned struct {
	*call
	workspace *study.Workspace
	config    *config.File
	graph     *pipeline.Graph
	engine    *pipeline.Engine
	remote    *remote.Remote // nil without one
	started   time.Time
}

// plan completes an order from the flags and the config, and checks it.
func (c *call) plan(order study.Order) (p *planned, err error) {
	p = &planned{call: c, started: time.Now()}
	if err := isa.Check(); err != nil {
		return nil, err
	}
	if p.workspace, err = c.workspace(); err != nil {
		return nil, err
	}
	if p.config, err = c.config(); err != nil {
		return nil, err
	}
	if from := c.String("from"); from != "" {
		if order.From, err = p.workspace.Open(from); err != nil {
			return nil, err
		}
		defer order.From.Close()
	}
	order.Sources, order.Config, order.AllowCommands = c.sources, p.config, c.Bool("allow-commands")
	order.Seeds, order.Sets, order.Varies = c.String("seeds"), c.StringSlice("set"), c.StringSlice("vary")
	if p.graph, err = p.workspace.Plan(c.Context.Context, order); err != nil {
		return nil, err
	}
	p.engine = &pipeline.Engine{
		Cache: p.workspace.Cache, Jobs: p.workspace.Jobs, Rerun: c.Bool("rerun"),
		Earlier: p.workspace.Earlier, Observer: c.progress(),
	}
	if p.remote, err = c.openRemote(p.workspace.Cache, p.config, remote.Options{Create: c.Bool("push")}); p.remote != nil {
		p.engine.Remote = p.remote
	}
	return p, err
}

// finished is a run whose output folder is written.
type finished struct {
	*planned
	result   *pipeline.Result
	manifest *manifest.Manifest
	summary  summary.Run
	// conflicts are the results that the remote has otherwise.
	conflicts []remote.Conflict
}

// execute runs the whole graph and writes the output folder.
func (p *planned) execute() (*finished, error) {
	f, w := &finished{planned: p}, p.workspace
	return f, f.run(p.graph.Tasks, func(result *pipeline.Result) (err error) {
		if f.manifest, err = w.Publish(result, p.started, p.engine.Thorough); err != nil {
			return err
		}
		f.summary.Manifest = f.manifest
		if f.summary.Claims, err = w.Merged(f.manifest, claimrows.Claims.Name()); err != nil {
			return err
		}
		f.summary.Evidence, err = w.Merged(f.manifest, claimrows.Evidence.Name())
		return err
	})
}

// run brings tasks up to date, and reports on the way what the user should know of them.
func (f *finished) run(tasks []*pipeline.Task, finish func(*pipeline.Result) error) (err error) {
	f.result, err = f.engine.Run(f.Context.Context, f.graph, tasks, finish)
	f.stderr.removeBars()
	f.logNotes()
	for _, o := range f.result.Outcomes {
		if len(o.Unstable) > 0 {
			f.log.Error().Msgf("non-determinism: %s gave a different %s than before under the same key; the new result replaces the stored one",
				o.ID, strings.Join(o.Unstable, ", "))
		}
	}
	f.share()
	return err
}

// notesPerStage keeps a run of many seeds from burying its result in warnings.
const notesPerStage = 2

func (f *finished) logNotes() {
	counts := map[*pipeline.Stage]int{}
	for _, o := range f.result.Outcomes {
		if len(o.Notes) == 0 {
			continue
		}
		if counts[o.Task.Stage]++; counts[o.Task.Stage] <= notesPerStage {
			f.log.Warn().Msgf("%s: %s", o.ID, strings.Join(o.Notes, " "))
		}
	}
	for _, node := range f.graph.Stages {
		if more := counts[node] - notesPerStage; more > 0 {
			f.log.Warn().Msgf("%s has notes for %s; --json lists them", node.Name, count(more, "more task"))
		}
	}
}

// verdict is the error that sets the exit status of a run which wrote its output folder.
func (f *finished) verdict() error {
	if failed := f.result.Failures(); len(failed) > 0 {
		first := slices.Min(slices.Collect(maps.Keys(failed)))
		return fmt.Errorf("%d of %d points failed; the first: %s", len(failed), len(f.graph.Points), failed[first])
	}
	if len(f.conflicts) > 0 || slices.ContainsFunc(f.result.Outcomes, func(o *pipeline.Outcome) bool { return len(o.Unstable) > 0 }) {
		return errDiffers
	}
	return nil
}
