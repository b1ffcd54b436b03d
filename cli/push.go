package cli

import (
	"cmp"
	"slices"

	"example.org/repro/study"
)

func cachePushCommand() command {
	return command{
		name: "push", args: "[RUN]", summary: "upload a run's results to the remote",
		about: "RUN is an output folder or a run id, and the last run by default. Its results come from the cache.\n" +
			"What the remote has of them already is read, and replaced if it is damaged.",
		examples: []string{"repro cache push --remote /lab/repro", "repro cache push --all --remote s3://lab/repro"},
		differs:  "the remote has a different result under the same key, or the run has a non-deterministic one",
		flags: append(slices.Concat(common("config", "out", "cache", "remote", "json"), remoteFlags()),
			switchFlag("all", "upload all that the cache has"),
			switchFlag("overwrite", "replace the remote's result where it differs from the cache's, and upload non-deterministic results too")),
		maxArgs: 1,
		run: func(c *call) error {
			pushed, verdict := c.study.Push(c.ctx, study.PushOptions{Run: c.Args().First(), All: c.Bool("all"), Overwrite: c.Bool("overwrite")})
			if pushed == nil {
				return verdict
			}
			return cmp.Or(answer(c, pushed, "%s", pushed), verdict)
		},
	}
}
