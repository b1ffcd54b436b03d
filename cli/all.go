package cli

import (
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
		},
		differs: nonDeterminism,
		flags:   studyFlags(),
		run:     func(c *call) error { return c.study(study.Order{}, nil) },
	}
}

// studyFlags are those of the commands whose result is the run itself.
func studyFlags() []cli.Flag {
	return executeFlags(switchFlag("dry-run", "only say which stages would run"))
}

// study plans a run, lets check refuse it, and carries it out.
func (c *call) study(order study.Order, check func(*planned) error) error {
	order.Passive = c.Bool("dry-run")
	p, err := c.plan(order)
	if err == nil && check != nil {
		err = check(p)
	}
	if err != nil {
		return err
	}
	if order.Passive {
		return p.showStatus()
	}
	f, err := p.execute()
	if err != nil {
		return err
	}
	return f.show()
}
