package cli

import (
	"github.com/urfave/cli/v2"
)

func runsCommand() command {
	return command{
		name: "runs", summary: "list past runs, with their ids and how they differ from the defaults",
		about: "The most recently used comes first. A run that is repeated keeps its id.\n" +
			"The first digits of an id name the run for `diff`, `show --run` and `--from`.",
		examples: []string{"repro runs", "repro runs --json"},
		flags:    []cli.Flag{formatFlag(tableFormats), cacheFlag(), jsonFlag()},
		run:      func(c *call) error { return c.showTable(c.study.Runs()) },
	}
}
