package cli

import (
	"errors"

	"example.org/repro/golden"
	"example.org/repro/results/diff"
	"example.org/repro/study"
)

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
			"If tables and parameters are unchanged it touches no file. It refuses a failed or partial run.",
		examples: []string{"repro golden update", "repro golden update --golden golden-sweep --vary train.rate=0.001,0.002"},
		flags:    executeFlags(goldenFlag(), formatFlag(diffFormats)),
		run:      runGoldenUpdate,
	}
}

func runGoldenUpdate(c *call) error {
	p, err := c.plan(study.Order{})
	if err != nil {
		return err
	}
	format, err := c.format(diffFormats)
	if err != nil {
		return err
	}
	if err := p.checkGoldenIsApart(); err != nil {
		return err
	}
	p.engine.Thorough = true
	f, err := p.execute()
	if err != nil {
		return err
	}
	x := &comparison{format: format}
	message, err := f.accept(x)
	if err != nil {
		return err
	}
	if x.report != nil {
		if err := f.showComparison(x); err != nil {
			return err
		}
	}
	if format != "text" {
		c.log.Info().Msg(message)
		return nil
	}
	return c.printf("%s\n", message)
}

// accept makes the run the golden set, and says what it did. It prints nothing, so that a reader who closes the pipe
// cannot prevent the update.
func (f *finished) accept(x *comparison) (message string, err error) {
	w, dir := f.workspace, f.workspace.GoldenDir()
	accepted, err := golden.Manifest(f.manifest)
	if err != nil {
		return "", err
	}
	if f.verdict() != nil {
		return "", errors.New("a run that is not deterministic cannot be golden")
	}
	run := w.Reopen(f.manifest)
	defer run.Close()
	if current, err := f.compareWithOldSet(run, x); err != nil || current {
		return "The golden set in " + dir + " is current; no file was touched.", err
	}
	files, err := w.Files(run)
	if err != nil {
		return "", err
	}
	return "Wrote " + count(len(accepted.Tables), "table") + " to the golden set in " + dir + ".", golden.Update(dir, accepted, files)
}

// compareWithOldSet reports whether there is nothing to accept. It leaves x empty for the text of a first update.
func (f *finished) compareWithOldSet(run *study.Stored, x *comparison) (current bool, err error) {
	w := f.workspace
	set, err := study.OpenFolder(w.GoldenDir())
	if err != nil {
		if golden.Present(w.GoldenDir()) {
			f.log.Warn().Msgf("cannot compare with the old set: %v", err)
		}
		if set = study.Nothing("no golden set"); x.format == "text" {
			return false, nil
		}
	}
	defer set.Close()
	if err := x.compare(w, set, run); err != nil {
		return false, err
	}
	return x.report.Outcome == diff.Equal && set.Manifest.Provenance == nil && golden.Current(set.Manifest, run.Manifest), nil
}
