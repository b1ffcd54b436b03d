package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"example.org/repro/pipeline"
)

// sharedShard stands in place of a shard's number for the stages that several shards need.
const sharedShard = "shared"

// shardTasks reads --shard.
func (p *planned) shardTasks() ([]*pipeline.Task, error) {
	which, total, _ := strings.Cut(p.String("shard"), "/")
	i, _ := strconv.Atoi(which)
	n, _ := strconv.Atoi(total)
	if n < 1 || n > pipeline.MaxRuns || which != sharedShard && (i < 1 || i > n) {
		return nil, fmt.Errorf("--shard: expected I/N with I from 1 to N (or %s) and N at most %d, found %q", sharedShard, pipeline.MaxRuns, p.String("shard"))
	}
	split := pipeline.NewSplit(p.graph)
	if which == sharedShard {
		return split.Shared(split.Shards(n)), nil
	}
	return split.Shards(n)[i-1], nil
}

// shardJSON is the output of a shard with --json.
type shardJSON struct {
	Shard  string      `json:"shard"`
	Stages []stageJSON `json:"stages"`
}

// runShard fills the cache only: the output folder always holds a whole run.
func (p *planned) runShard() error {
	tasks, err := p.shardTasks()
	if err != nil {
		return err
	}
	if p.Bool("dry-run") {
		p.graph.Tasks = tasks
		return p.showStatus()
	}
	f := &finished{planned: p}
	if err := f.run(tasks, func(*pipeline.Result) error { return nil }); err != nil {
		return err
	}
	if p.Bool("json") {
		err = printJSON(p.call, shardJSON{p.String("shard"), stagesJSON(f.result)})
	} else {
		err = p.printf("Shard %s: %s.\nThe results are in the cache; the same command without --shard gathers them.\n",
			p.String("shard"), tally(f.result, pipeline.Ran))
	}
	return cmp.Or(err, f.verdict())
}
