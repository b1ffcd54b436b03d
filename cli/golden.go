package cli

import "github.com/dustin/go-humanize/english"

func goldenCommand() command {
	return command{
		name: "golden", summary: "keep the golden files",
		about:    "A golden set is a run that you have accepted. `repro check` compares with it.",
		examples: []string{"repro golden update"},
		sub:      []command{goldenUpdateCommand()},
	}
}

func goldenUpdateCommand() command {
	return command{
		name: "update", summary: "run, and accept the result as golden",
		about: "Prints what it accepts, as `repro diff` would, and replaces the set all at once.\n" +
			"If tables and parameters are unchanged it touches no file. It refuses a failed, partial or non-deterministic run.",
		examples: []string{"repro golden update", "repro golden update --golden golden-sweep --vary train.rate=0.001,0.002"},
		differs:  "a claim fails under --strict",
		flags:    executeFlags(append(common("golden"), formatFlag(diffFormats))...),
		run:      runGoldenUpdate,
	}
}

func runGoldenUpdate(c *call) error {
	format, options, err := c.compareOptions()
	if err != nil {
		return err
	}
	accepted, err := c.study.Accept(c.ctx, c.order(), options)
	if err != nil {
		return err
	}
	if !accepted.First || format != "text" {
		if err := c.showComparison(accepted.Comparison, format); err != nil {
			return err
		}
	}
	if accepted.Current {
		return c.remark("The golden set in "+accepted.Dir+" is current; no file was touched.", format)
	}
	tables := english.Plural(len(accepted.Run.Manifest.Tables), "table", "")
	return c.remark("Wrote "+tables+" to the golden set in "+accepted.Dir+".", format)
}
