package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/table"
	"example.org/repro/results/findings"
)

// Run is a finished run. That of a shard has only Result and Elapsed.
type Run struct {
	Result *pipeline.Result
	// Manifest lacks the hashes of the merged tables, and the files, if the output folder already held the run.
	Manifest *manifest.Manifest
	Elapsed  time.Duration
	// Report is the page's path.
	Report string
	// Findings has the claims and published numbers of the Models, at each point.
	Models   []findings.About
	Findings findings.Run

	study *Study
}

// Table gives one of the run's tables, whatever has become of the output folder since.
func (r *Run) Table(name string) (*table.Table, error) {
	data, err := r.study.readTable(&stored{manifest: r.Manifest}, name)
	if err != nil {
		return nil, err
	}
	return table.Parse(data)
}

// Run computes what the cache lacks, and writes the output folder. Its verdict is an error if a point of a sweep
// failed, and ErrDiffers if a task is known to be non-deterministic, or a claim fails a strict run.
func (s *Study) Run(ctx context.Context, order Order) (*Run, error) {
	purpose := toRun
	if order.Shard != "" {
		purpose = toShard
	}
	p, err := s.plan(ctx, order, purpose)
	if err != nil {
		return nil, err
	}
	return p.run(ctx)
}

// Status says what Run would do, and why. It starts no program and writes nothing.
func (s *Study) Status(ctx context.Context, order Order) (*pipeline.Result, error) {
	p, err := s.plan(ctx, order, toLook)
	if err != nil {
		return nil, err
	}
	result := p.engine.Status(ctx, p.graph, p.tasks)
	s.logUnstable(result)
	return result, nil
}

func (p *plan) run(ctx context.Context) (*Run, error) {
	defer p.host.Close()
	run := &Run{study: p.Study}
	result, err := p.engine.Run(ctx, p.graph, p.tasks, func(result *pipeline.Result) error {
		if p.order.Shard != "" {
			return nil
		}
		return p.finish(result, run)
	})
	p.logNotes(result)
	p.logUnstable(result)
	p.share(ctx, result)
	if err != nil {
		return nil, err
	}
	run.Result, run.Elapsed = result, time.Since(p.started)
	return run, cmp.Or(verdict(result), p.claimsVerdict(run))
}

// errClaimFails is a kind of ErrDiffers.
var errClaimFails = fmt.Errorf("a claim fails: %w", ErrDiffers)

// claimsVerdict names the claims that fail a strict run. One that judges no claim cannot pass.
func (p *plan) claimsVerdict(run *Run) (verdict error) {
	if !p.order.Strict || p.order.Shard != "" {
		return nil
	}
	if len(run.Findings.Claims()) == 0 {
		return errors.New("--strict: this run judges no claim")
	}
	for _, c := range run.Findings.Claims() {
		failing := slices.DeleteFunc(slices.Clone(run.Findings), func(at findings.AtPoint) bool {
			return at.Claim(c.ID) == nil || !at.Claim(c.ID).Failing()
		})
		if len(failing) == 0 {
			continue
		}
		place := ""
		if run.Findings.IsSweep() {
			place = fmt.Sprintf(" at %d of %d points, first at %s", len(failing), len(run.Findings), failing[0].Name())
		}
		p.log.Error().Msgf("the claim %s fails%s. %s", c.ID, place, failing[0].Claim(c.ID).Reason)
		verdict = errClaimFails
	}
	return verdict
}

// finish writes the output folder, and reads what the run ends with.
func (p *plan) finish(result *pipeline.Result, run *Run) (err error) {
	run.Models, run.Report = p.models.About(), filepath.Join(p.options.Out, manifest.ReportName)
	run.Findings, err = findings.Read(result.Gather(p.Cache, findings.Tables))
	if err != nil {
		return err
	}
	run.Manifest, err = p.publish(result, run)
	if err != nil && p.failMisfits(result) {
		return p.finish(result, run)
	}
	return err
}

func verdict(result *pipeline.Result) error {
	if failed := result.Failures(); len(failed) > 0 {
		first := slices.Min(slices.Collect(maps.Keys(failed)))
		return fmt.Errorf("%d of %d points failed; the first: %s", len(failed), len(result.Graph.Points), failed[first])
	}
	if slices.ContainsFunc(result.Outcomes, func(o *pipeline.Outcome) bool { return len(o.Unstable) > 0 }) {
		return ErrDiffers
	}
	return nil
}

func (s *Study) logUnstable(result *pipeline.Result) {
	for _, o := range result.Outcomes {
		if len(o.Unstable) > 0 {
			s.log.Error().Msgf("non-determinism: %s gave a different %s under the same key, in this run or an earlier one; "+
				"this stands until its code, parameters or inputs change", o.ID, strings.Join(o.Unstable, ", "))
		}
	}
}

// notesPerStage keeps a run of many seeds from burying its result in warnings.
const notesPerStage = 2

func (s *Study) logNotes(result *pipeline.Result) {
	counts := map[*pipeline.Stage]int{}
	for _, o := range result.Outcomes {
		if len(o.Notes) == 0 {
			continue
		}
		counts[o.Task.Stage]++
		if counts[o.Task.Stage] <= notesPerStage {
			s.log.Warn().Msgf("%s: %s", o.ID, strings.Join(o.Notes, " "))
		}
	}
	for _, stage := range result.Graph.Stages {
		if more := counts[stage] - notesPerStage; more > 0 {
			s.log.Warn().Msgf("%s has notes for %s; --json lists them", stage.Name, english.Plural(more, "more task", ""))
		}
	}
}
