package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"example.org/repro/study"
)

const nonDeterminism = "a stage gave a different result under the same key"

func allCommand() command {
	return command{
		name: "all", summary: "run every stage, then show the claims and write the report",
		about: "Runs what the cache lacks, and writes the tables, the figures and report.html to the output folder.",
		examples: []string{
			"repro all",
			"repro all --seeds 1-20 --set train.rate=0.002",
			"repro all --from results/manifest.json",
			"repro all --remote s3://lab/repro --push",
			"repro all --seeds 1-500 --slurm --wait",
		},
		differs: nonDeterminism,
		flags:   studyFlags(),
		run:     func(c *call) error { return c.study(study.Order{}, nil) },
	}
}

// studyFlags are those of the commands whose result is the run itself.
func studyFlags() []cli.Flag {
	return executeFlags(
		switchFlag("dry-run", "only say which stages would run, or with --slurm print the script"), shardFlag(),
		switchFlag("slurm", "submit what the cache lacks to Slurm, as a job array and a gathering job"),
		switchFlag("wait", "with --slurm, follow the jobs to their end"))
}

// study plans a run, lets check refuse it, and carries it out.
func (c *call) study(order study.Order, check func(*planned) error) error {
	onSlurm, sharded := c.Bool("slurm"), c.IsSet("shard")
	switch {
	case c.Bool("wait") && !onSlurm:
		return errors.New("--wait goes with --slurm")
	case onSlurm && sharded:
		return errors.New("--slurm makes its own shards; leave out --shard")
	case onSlurm && c.Bool("rerun"):
		return errors.New("--slurm submits only what the cache lacks; in place of --rerun, give an empty --cache")
	}
	// A shard has none of the user's stages. A submission has, but it is a job that starts them.
	order.Passive, order.Deferred = c.Bool("dry-run") || sharded || onSlurm, onSlurm && !c.Bool("dry-run")
	p, err := c.plan(order)
	if err == nil && check != nil {
		err = check(p)
	}
	switch {
	case err != nil:
		return err
	case onSlurm:
		return p.submit()
	case sharded:
		return p.runShard()
	case order.Passive:
		return p.showStatus()
	}
	f, err := p.execute()
	if err != nil {
		return err
	}
	return f.show()
}
