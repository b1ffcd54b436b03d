package cli

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/slurm"
	"example.org/repro/study"
)

// submit hands the run to Slurm. Nothing is computed here.
func (p *planned) submit() error {
	s, err := p.submission()
	if err != nil {
		return err
	}
	if p.Bool("dry-run") {
		script, err := s.Script()
		if err != nil {
			return err
		}
		return p.printf("%s", script)
	}
	queued, err := s.Submit(p.Context.Context, func(request string) error { return study.Freeze(request, p.graph) })
	if err != nil {
		return err
	}
	var jobs []string
	for _, j := range queued.Jobs {
		jobs = append(jobs, j.Role+" "+j.ID)
	}
	message := fmt.Sprintf("Submitted %d of %s (%s); logs are in %s", len(s.Missing), count(s.Shards, "shard"), strings.Join(jobs, ", "), s.Folder)
	switch {
	case p.Bool("wait"):
		p.log.Info().Msg(message)
		return p.follow(queued)
	case p.Bool("json"):
		return printJSON(p.call, queued)
	}
	return p.printf("%s.\nWhen the jobs are done, the summary is in %s.\n", message, s.Folder.Result())
}

func (p *planned) submission() (*slurm.Submission, error) {
	split := pipeline.NewSplit(p.graph)
	n, err := p.config.Slurm.ArraySize(split.Natural())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.config.Where("slurm.max_array"), err)
	}
	out, errOut := filepath.Abs(p.workspace.Out)
	cacheDir, errCache := filepath.Abs(p.workspace.Cache.Dir())
	s := &slurm.Submission{
		Settings: p.config.Slurm, Shards: n,
		Folder: slurm.Folder(filepath.Join(out, "slurm", p.started.Format("20060102-150405-")+strings.ToLower(rand.Text()[:4]))),
		// Neither the config nor the environment may name another remote by the time that a job starts.
		Flags:       []string{"--config", os.DevNull, "--cache", cacheDir, "--out", out, "--remote="},
		GatherFlags: []string{"--allow-commands"},
	}
	if r := p.remote; r != nil {
		s.Flags[len(s.Flags)-1] += r.Location
		s.Flags = append(s.Flags, "--remote-timeout="+r.Timeout.String(), "--s3-endpoint="+r.Endpoint)
	}
	for _, name := range []string{"push", "json"} {
		if p.Bool(name) {
			s.GatherFlags = append(s.GatherFlags, "--"+name)
		}
	}
	shards, lacks := split.Shards(n), p.lacking()
	for _, t := range split.Shared(shards) {
		s.Shared = s.Shared || lacks[t]
	}
	for i, tasks := range shards {
		if slices.ContainsFunc(tasks, func(t *pipeline.Task) bool { return lacks[t] }) {
			s.Missing = append(s.Missing, i)
		}
	}
	return s, errors.Join(errOut, errCache)
}

// lacking finds the tasks whose results are not in the cache. It asks no remote, which the compute nodes may not reach.
func (p *planned) lacking() map[*pipeline.Task]bool {
	local := *p.engine
	local.Remote = nil
	lacks := map[*pipeline.Task]bool{}
	for _, o := range local.Status(p.Context.Context, p.graph, p.graph.Tasks).Outcomes {
		lacks[o.Task] = o.Status == pipeline.WouldRun
	}
	return lacks
}

// follow waits for the jobs, and ends as the gathering job did.
func (p *planned) follow(queued *slurm.Queued) error {
	status, err := queued.Wait(p.Context.Context, func(states string) { p.log.Info().Msg("jobs: " + states) })
	if err != nil {
		return err
	}
	log, errLog := os.ReadFile(queued.Folder.Log())
	result, errResult := os.ReadFile(queued.Folder.Result())
	_, _ = io.WriteString(p.stderr, printableLines(string(log)))
	switch err := errors.Join(errLog, errResult, p.printf("%s", result)); {
	case err != nil || status == exitSame:
		return err
	case status == exitDiffers:
		return errDiffers
	}
	return fmt.Errorf("the gathering job failed; logs are in %s", queued.Folder)
}
