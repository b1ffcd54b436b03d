package cli

import (
	"strconv"

	"example.org/repro/pipeline/slurm"
)

func gatherCommand() command {
	return command{
		name: "gather", args: "FOLDER SHARDS", summary: "be the last job of a run that --slurm submitted", hidden: true,
		about:    "Writes the output folder as `repro all` does, unless a shard's results are missing.",
		examples: []string{"repro gather out/slurm/20270102-140500-k3xq 20 --from out/slurm/20270102-140500-k3xq/request.zip"},
		differs:  nonDeterminism,
		flags:    executeFlags(), maxArgs: 2,
		run: func(c *call) error {
			shards, _ := strconv.Atoi(c.Args().Get(1)) // 0 is refused
			return c.showRun(c.study.Gather(c.ctx, c.order(), slurm.Folder(c.Args().First()), shards))
		},
	}
}
