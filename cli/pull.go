package cli

import (
	"context"
	"fmt"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/cache"
	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/remote"
	"example.org/repro/study"
)

func cachePullCommand() command {
	return command{
		name: "pull", args: "[STAGE...]", summary: "download a run's results from the remote, to work offline",
		about: "Fetches what the cache lacks of the run that the config and flags describe. It computes nothing, starts no\n" +
			"program and leaves the output folder alone. It fails if the remote lacks part of the run.",
		examples: []string{"repro cache pull --remote s3://lab/repro --seeds 1-20", "repro cache pull --from results/manifest.json"},
		flags:    planFlags(), maxArgs: -1,
		run: runPull,
	}
}

func runPull(c *call) error {
	p, err := c.plan(study.Order{Stages: c.Args().Slice(), Passive: true})
	if err != nil {
		return err
	}
	r, err := c.openRemote(p.workspace.Cache, p.config, remote.Options{Patient: true})
	if err != nil {
		return err
	}
	warn := r.Warn
	r.Warn = func(err error) {
		if r.Err() == nil { // or else it ends the command
			warn(err)
		}
	}
	p.engine.Remote, p.engine.Thorough = puller{r, p.workspace.Cache}, true
	result := p.engine.Status(c.Context.Context, p.graph, p.graph.Tasks)
	if err := context.Cause(c.Context.Context); err != nil {
		return err
	}
	if r.Err() != nil {
		return fmt.Errorf("the pull is incomplete: %w", r.Err())
	}
	return p.showPulled(result)
}

// puller turns the engine's look at what would run into a download.
type puller struct {
	*remote.Remote
	cache *cache.Cache
}

func (p puller) Peek(ctx context.Context, key digest.Hash) (manifest.Outputs, bool) {
	if !p.Fetch(ctx, key) {
		return manifest.Outputs{}, false
	}
	outputs, err := p.cache.Lookup(key)
	return outputs, err == nil
}

func (p *planned) showPulled(result *pipeline.Result) (err error) {
	var pulled, own int
	var lacking []string
	for _, o := range result.Outcomes {
		switch {
		case o.Fetched:
			pulled++
		case o.Status == pipeline.Cached:
		case o.Task.Stage.Own:
			own++
		default:
			lacking = append(lacking, o.ID)
		}
	}
	if p.Bool("json") {
		err = printJSON(p.call, struct {
			Pulled int         `json:"pulled"`
			Stages []stageJSON `json:"stages"`
		}{pulled, stagesJSON(result)})
	} else {
		err = p.printf("Pulled %s; the cache has %d of %d.\n", count(pulled, "stage"), result.Count(pipeline.Cached), len(result.Outcomes))
	}
	if own > 0 {
		p.log.Warn().Msgf("not pulled: %s of your own, whose keys depend on the programs here", count(own, "stage"))
	}
	if len(lacking) > 0 {
		return fmt.Errorf("the remote has no intact result for %s, such as %s", count(len(lacking), "stage"), lacking[0])
	}
	return err
}
