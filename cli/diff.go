package cli

import (
	"cmp"
	"errors"

	"example.org/repro/study"
)

func diffCommand() command {
	return command{
		name: "diff", args: "A [B]", summary: "say how two runs differ, and why",
		about: "A run is an output folder, a manifest, an id that `repro runs` lists, or `golden`. B is the last run by default.\n" +
			"Changed verdicts come first, then the first stage to diverge with its cause, then each table.",
		examples: []string{
			"repro diff golden",
			"repro diff 3fa9c2 out --tolerance serp.value=1e-6",
			"repro diff golden --format html > diff.html",
		},
		differs: "the runs differ",
		flags:   append(compareFlags(), configFlag(), outFlag(), cacheFlag(), jsonFlag()), maxArgs: 2,
		run: runDiff,
	}
}

func runDiff(c *call) error {
	if c.Args().First() == "" {
		return errors.New("name the run to compare with, as in `repro diff golden`")
	}
	w, err := c.workspace()
	if err != nil {
		return err
	}
	file, err := c.config()
	if err != nil {
		return err
	}
	x, err := c.newComparison(file)
	if err != nil {
		return err
	}
	if err := x.compareNamed(w, c.Args().Get(0), c.Args().Get(1)); err != nil {
		return err
	}
	return cmp.Or(c.printf("%s", &x.printed), x.verdict())
}

func (x *comparison) compareNamed(w *study.Workspace, a, b string) error {
	before, err := w.Open(a)
	if err != nil {
		return err
	}
	defer before.Close()
	after, err := w.Open(b)
	if err != nil {
		return err
	}
	defer after.Close()
	return x.compare(w, before, after)
}
