package cli

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"example.org/repro/pipeline/suggest"
	"example.org/repro/results/diff"
	"example.org/repro/results/diffpage"
	"example.org/repro/study"
	"example.org/repro/study/config"
)

var diffFormats = []string{"text", "json", "markdown", "junit", "html"}

func formatFlag(formats []string) cli.Flag {
	return &cli.StringFlag{Name: "format", Usage: "print as `FORMAT`: " + strings.Join(formats, ", "), Value: formats[0]}
}

// format is the value of --format, of which --json is a short form.
func (c *call) format(formats []string) (string, error) {
	format := strings.ToLower(c.String("format"))
	switch {
	case !slices.Contains(formats, format):
		return "", suggest.Unknown("format", format, formats)
	case !c.Bool("json"):
		return format, nil
	case c.IsSet("format") && format != "json":
		return "", errors.New("--json and --format " + format + " contradict each other")
	}
	return "json", nil
}

func compareFlags() []cli.Flag {
	return []cli.Flag{
		goldenFlag(), formatFlag(diffFormats),
		&cli.StringSliceFlag{Name: "tolerance", Usage: "let a column differ by an amount or a share, `TABLE.COLUMN=1e-6` or =0.1%"},
	}
}

// comparison is how two runs differ.
type comparison struct {
	format  string
	options diff.Options
	report  *diff.Report
	// printed is the report in its format. It is kept so that the runs can be closed before it is printed: a pager
	// would keep writers out of their folders, and a closed pipe ends the process.
	printed bytes.Buffer
}

// newComparison checks the flags, so that a mistake in them shows before any work.
func (c *call) newComparison(file *config.File) (*comparison, error) {
	format, err := c.format(diffFormats)
	if err != nil {
		return nil, err
	}
	tolerances, err := diff.ParseTolerances(slices.Concat(file.Tolerances, c.StringSlice("tolerance")))
	return &comparison{format: format, options: diff.Options{Tolerances: tolerances}}, err
}

func (x *comparison) compare(w *study.Workspace, before, after *study.Stored) error {
	old, err := w.Side(before)
	if err != nil {
		return err
	}
	new, err := w.Side(after)
	if err != nil {
		return err
	}
	if x.report, err = diff.Runs(old, new, x.options); err != nil {
		return err
	}
	switch x.format {
	case "json":
		return x.report.WriteJSON(&x.printed)
	case "markdown":
		return x.report.WriteMarkdown(&x.printed)
	case "junit":
		return x.report.WriteJUnit(&x.printed)
	case "html":
		return diffpage.Write(&x.printed, x.report, old, new)
	}
	return x.report.WriteText(&x.printed)
}

func (x *comparison) verdict() error {
	if x.report.Differs() {
		return errDiffers
	}
	return nil
}
