package study

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/slurm"
	"example.org/repro/results/archive"
)

// SubmitOptions adjust a submission.
type SubmitOptions struct {
	// DryRun queues nothing.
	DryRun bool
	// JSON has the gathering job print JSON.
	JSON bool
}

// Submit hands what the cache lacks to Slurm, and computes nothing here. The jobs run this binary, whose main function
// must therefore call cli.Main. Nothing is queued in a dry run.
func (s *Study) Submit(ctx context.Context, order Order, options SubmitOptions) (*slurm.Submission, *slurm.Queued, error) {
	purpose := toSubmit
	switch {
	case order.Shard != "":
		return nil, nil, errors.New("--slurm makes its own shards; leave out --shard")
	case order.Rerun:
		return nil, nil, errors.New("--slurm submits only what the cache lacks; in place of --rerun, give an empty --cache")
	case options.DryRun:
		purpose = toLook
	}
	p, err := s.plan(ctx, order, purpose)
	if err != nil {
		return nil, nil, err
	}
	submission, err := p.submission(ctx, options)
	if err != nil || options.DryRun {
		return submission, nil, err
	}
	// The jobs start from an archive without results, so that later edits do not reach them.
	frozen := &manifest.Manifest{Request: p.graph.Request, Tasks: []manifest.TaskEntry{}}
	queued, err := submission.Submit(ctx, func(file string) error {
		for _, i := range submission.Missing { // an empty receipt tells of a shard that never started
			if err := os.WriteFile(submission.Folder.Receipt(strconv.Itoa(i)), nil, 0o666); err != nil {
				return err
			}
		}
		return archive.Write(file, contents(frozen, p.graph.Stages.Params(), p.graph.Files.Read), false)
	})
	return submission, queued, err
}

func (p *plan) submission(ctx context.Context, options SubmitOptions) (*slurm.Submission, error) {
	split := pipeline.NewSplit(p.graph)
	n, err := p.file.Slurm.ArraySize(split.Natural())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.file.Where("slurm.max_array"), err)
	}
	out, errOut := filepath.Abs(p.options.Out)
	cacheDir, errCache := filepath.Abs(p.Cache.Dir())
	s := &slurm.Submission{
		Settings: p.file.Slurm, Shards: n,
		Folder: slurm.Folder(filepath.Join(out, "slurm", p.started.Format("20060102-150405-")+strings.ToLower(rand.Text()[:4]))),
		// Neither the config nor the environment may name another remote by the time that a job starts.
		Flags: []string{"--config", os.DevNull, "--cache", cacheDir, "--out", out, "--allow-commands", "--remote="},
	}
	if r := p.remote; r != nil {
		s.Flags[len(s.Flags)-1] += r.Location
		s.Flags = append(s.Flags, "--remote-timeout="+r.Timeout.String(), "--s3-endpoint="+r.Endpoint)
	}
	if p.order.Push {
		s.GatherFlags = append(s.GatherFlags, "--push")
	}
	if p.order.Strict {
		s.GatherFlags = append(s.GatherFlags, "--strict")
	}
	if options.JSON {
		s.GatherFlags = append(s.GatherFlags, "--json")
	}
	shards, lacks := split.Shards(n), p.lacking(ctx)
	s.Shared = slices.ContainsFunc(split.Shared(shards), lacks)
	for i, tasks := range shards {
		if slices.ContainsFunc(tasks, lacks) {
			s.Missing = append(s.Missing, i)
		}
	}
	return s, errors.Join(errOut, errCache)
}

// lacking tells the tasks whose results are not in the cache. It asks no remote, which the compute nodes may not reach.
func (p *plan) lacking(ctx context.Context) func(*pipeline.Task) bool {
	local := pipeline.Engine{Cache: p.Cache}
	result := local.Status(ctx, p.graph, p.tasks)
	return func(t *pipeline.Task) bool { return result.Of(t).Status == pipeline.WouldRun }
}

// listedShards is how many unfinished shards are named.
const listedShards = 20

// Gather is Run for the last job of a submission. It refuses to take on the work of a shard that did not run to its
// end. One that did lacks only the tasks that failed, which the run reports as any other does.
func (s *Study) Gather(ctx context.Context, order Order, folder slurm.Folder, shards int) (*Run, error) {
	if shards < 1 || shards > pipeline.MaxRuns {
		return nil, fmt.Errorf("expected a number of shards from 1 to %d", pipeline.MaxRuns)
	}
	p, err := s.plan(ctx, order, toRun)
	if err != nil {
		return nil, err
	}
	lacks := p.lacking(ctx)
	var unfinished []string
	unusable := 0
	for i, tasks := range pipeline.NewSplit(p.graph).Shards(shards) {
		tasks = slices.DeleteFunc(tasks, func(t *pipeline.Task) bool { return !lacks(t) })
		switch receipt := readReceipt(folder.Receipt(strconv.Itoa(i))); {
		case len(tasks) == 0 || receipt == failedTask:
		case receipt != cutShort && !slices.ContainsFunc(tasks, func(t *pipeline.Task) bool { return !p.needsOwn(t) }):
			unusable++
		default:
			unfinished = append(unfinished, fmt.Sprintf("array task %d lacks %s, from %s on; %s",
				i, english.Plural(len(tasks), "task", ""), tasks[0].ID, lastWords(folder.TaskLog(strconv.Itoa(i)))))
		}
	}
	if unusable > 0 && len(unfinished) == 0 {
		p.log.Warn().Msgf("for %d of %s, your stages have no results from an environment like this node's, so they run here",
			unusable, english.Plural(shards, "shard", ""))
	}
	missing := len(unfinished)
	if missing == 0 {
		return p.run(ctx)
	}
	if missing > listedShards {
		unfinished = append(unfinished[:listedShards], fmt.Sprintf("and %d more", missing-listedShards))
	}
	return nil, fmt.Errorf("the results of %d of %s are missing, so the output folder is unchanged; submit again to run only those:\n  %s",
		missing, english.Plural(shards, "shard", ""), strings.Join(unfinished, "\n  "))
}

// needsOwn reports whether a task's key depends on a user's program, and so on the machine.
func (p *plan) needsOwn(t *pipeline.Task) bool {
	return p.graph.Stages.Needs(t.Stage, func(s *pipeline.Stage) bool { return s.Own })
}

// receipt is how a shard ended.
type receipt int

const (
	complete receipt = iota // or it was not submitted, as it had nothing to do
	failedTask
	cutShort
)

// readReceipt reads what a shard printed with --json.
func readReceipt(file string) receipt {
	type task struct{ Status pipeline.Status }
	var shard struct{ Stages []task }
	switch data, err := os.ReadFile(file); {
	case errors.Is(err, fs.ErrNotExist):
	case json.Unmarshal(data, &shard) != nil:
		return cutShort
	case slices.Contains(shard.Stages, task{pipeline.Failed}):
		return failedTask
	}
	return complete
}

// lastWords quotes a log's last line, which is where repro or Slurm says why a job ended.
func lastWords(log string) string {
	data, _ := os.ReadFile(log)
	text := strings.TrimSpace(string(data))
	if text == "" {
		return "it left no log"
	}
	return fmt.Sprintf("its log ends: %.300s", text[strings.LastIndexByte(text, '\n')+1:])
}
