package cli

import (
	"cmp"
)

func checkCommand() command {
	return command{
		name: "check", summary: "run, then compare with the golden files",
		about: "The comparison is exact unless a tolerance is given. Cached results are used, after their hashes are checked;\n" +
			"with --rerun or an empty cache every task is computed.",
		examples: []string{"repro check", "repro check --rerun", "repro check --format junit > junit.xml"},
		differs:  "a difference",
		flags:    executeFlags(compareFlags()...),
		run: func(c *call) error {
			format, options, err := c.compareOptions()
			if err != nil {
				return err
			}
			comparison, verdict := c.study.Check(c.ctx, c.order(), options)
			if comparison == nil {
				return verdict
			}
			return cmp.Or(c.showComparison(comparison, format), verdict)
		},
	}
}
