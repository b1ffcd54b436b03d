package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"example.org/repro/pipeline"
	"example.org/repro/results/diff"
	"example.org/repro/study"
)

func checkCommand() command {
	return command{
		name: "check", summary: "run, then compare with the golden files",
		about: "The comparison is exact unless a tolerance is given. Cached results are used, after their hashes are checked;\n" +
			"with --rerun or an empty cache every stage is computed.",
		examples: []string{"repro check", "repro check --rerun", "repro check --format junit > junit.xml"},
		differs:  "a difference",
		flags:    executeFlags(compareFlags()...),
		run:      runCheck,
	}
}

func runCheck(c *call) error {
	p, err := c.plan(study.Order{})
	if err != nil {
		return err
	}
	x, err := c.newComparison(p.config)
	if err != nil {
		return err
	}
	if err := p.checkGoldenIsApart(); err != nil {
		return err
	}
	set, err := p.workspace.Open(study.GoldenName)
	if err != nil {
		return err
	}
	set.Close() // held while the run is written, it could deadlock with an update that holds the output folder
	p.engine.Thorough = true
	f, err := p.execute()
	if err != nil {
		return err
	}
	if err := f.compareWithGolden(x); err != nil {
		return err
	}
	return cmp.Or(f.showComparison(x), f.verdict(), x.verdict())
}

func (f *finished) compareWithGolden(x *comparison) error {
	run := f.workspace.Reopen(f.manifest)
	defer run.Close()
	set, err := f.workspace.Open(study.GoldenName)
	if err != nil {
		return err
	}
	defer set.Close()
	return x.compare(f.workspace, set, run)
}

// checkGoldenIsApart refuses a check that would compare a folder with itself.
func (p *planned) checkGoldenIsApart() error {
	out, errOut := os.Stat(p.workspace.Out)
	set, errSet := os.Stat(p.workspace.GoldenDir())
	if errOut == nil && errSet == nil && os.SameFile(out, set) {
		return errors.New("the output folder and the golden set must be different folders")
	}
	return nil
}

// showComparison prints a comparison with how many stages were computed for it.
func (f *finished) showComparison(x *comparison) error {
	recomputed := f.result.Count(pipeline.Ran)
	if x.format == "json" {
		return printJSON(f.call, struct {
			*diff.Report
			Recomputed int         `json:"recomputed"`
			Stages     []stageJSON `json:"stages"`
		}{x.report, recomputed, stagesJSON(f.result)})
	}
	if err := f.printf("%s", &x.printed); err != nil {
		return err
	}
	line := fmt.Sprintf("Recomputed %d of %s", recomputed, count(len(f.result.Outcomes), "stage"))
	if cached := f.result.Count(pipeline.Cached); cached > 0 {
		line += fmt.Sprintf("; %d came from the cache (--rerun computes all)", cached)
	}
	if x.format != "text" {
		f.log.Info().Msg(line)
		return nil
	}
	return f.printf("%s.\n", line)
}
