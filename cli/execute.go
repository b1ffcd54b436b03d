package cli

import (
	"fmt"
	"strings"
	"time"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/manifest"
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
	return p, nil
}

// finished is a run whose output folder is written.
type finished struct {
	*planned
	result   *pipeline.Result
	manifest *manifest.Manifest
	summary  summary.Run
}

// execute runs the whole graph and writes the output folder.
func (p *planned) execute() (f *finished, err error) {
	f = &finished{planned: p}
	w := p.workspace
	f.result, err = p.engine.Run(p.Context.Context, p.graph, p.graph.Tasks, func(result *pipeline.Result) (err error) {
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
	p.stderr.removeBars()
	for _, o := range f.result.Outcomes {
		for _, note := range o.Notes {
			p.log.Warn().Msgf("%s: %s", o.ID, note)
		}
		if len(o.Unstable) > 0 {
			p.log.Error().Msgf("non-determinism: %s gave a different %s than before under the same key; the new result replaces the stored one",
				o.ID, strings.Join(o.Unstable, ", "))
		}
	}
	return f, err
}

// verdict is the error that sets the exit status of a run which wrote its output folder.
func (f *finished) verdict() error {
	if failed := f.result.FailedPoints(); len(failed) > 0 {
		return fmt.Errorf("%d of %d points failed; the first: %s", len(failed), len(f.graph.Points), failed[0].Failure)
	}
	for _, o := range f.result.Outcomes {
		if len(o.Unstable) > 0 {
			return errDiffers
		}
	}
	return nil
}
