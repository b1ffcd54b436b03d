package cli

import (
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/script"
	"example.org/repro/pipeline/table"
	"example.org/repro/study"
	"example.org/repro/study/config"
)

func runsCommand() command {
	return command{
		name: "runs", summary: "list past runs, with their ids and how they differ from the defaults",
		about: "The most recently used comes first. A run that is repeated keeps its id.\n" +
			"The first digits of an id name the run for `diff`, `show --run` and `--from`.",
		examples: []string{"repro runs", "repro runs --json"},
		flags:    []cli.Flag{formatFlag(tableFormats), cacheFlag(), jsonFlag()},
		run:      runRuns,
	}
}

func runRuns(c *call) error {
	format, err := c.format(tableFormats)
	if err != nil {
		return err
	}
	w, err := c.workspace()
	if err != nil {
		return err
	}
	model, err := study.Model(c.sources)
	if err != nil {
		return err
	}
	entries, err := w.Cache.Runs()
	if err != nil {
		return err
	}
	type row struct {
		ID       string `col:"id,key"`
		Used     string `col:"last_used"`
		Stages   int32  `col:"stages"`
		Failed   int32  `col:"failed"`
		Settings string `col:"settings"`
	}
	var rows []row
	for _, entry := range entries {
		m, err := w.Cache.Run(entry.ID)
		if err != nil {
			c.log.Warn().Msgf("%v; `repro cache verify --repair` removes it", err)
			continue
		}
		rows = append(rows, row{entry.ID, entry.Used.Format(time.DateTime), int32(len(m.Tasks)), int32(len(m.Failed())),
			settings(m.Request, model.Params())})
	}
	return c.printTable(table.Declare[row]("runs", "").Table(rows), format)
}

// settings says how a request differs from the default run.
func settings(r manifest.Request, decls []param.Decl) string {
	var parts []string
	for _, s := range r.Scripts {
		decls = append(decls, script.Params(s)...)
	}
	if flags := config.Flags(r, decls); len(flags) > 0 {
		parts = append(parts, script.CommandLine(flags))
	}
	if config.HasReadings(r) {
		parts = append(parts, count(len(r.Points), "reading"))
	}
	for _, s := range r.Scripts {
		parts = append(parts, "own stage "+s.Name)
	}
	if len(r.Stages) > 0 {
		parts = append(parts, "only "+strings.Join(r.Stages, ", "))
	}
	if len(parts) == 0 {
		return "defaults"
	}
	return strings.Join(parts, "; ")
}
