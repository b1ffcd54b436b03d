package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"example.org/repro/pipeline/table"
	"example.org/repro/pipeline/tabletext"
	"example.org/repro/results/query"
	"example.org/repro/study"
)

var tableFormats = []string{"table", "csv", "json"}

func showCommand() command {
	return command{
		name: "show", args: "[TABLE | FILE.arrow]", summary: "print a table of the last run",
		about: "Without an argument it lists the run's tables. `repro reference tables` describes their columns.",
		examples: []string{
			"repro show claims",
			"repro show serp --format csv > serp.csv",
			"repro show serp --where type=word,acronym --where 'step<=16' --columns item,step,value",
			"repro show art_shares --run golden",
		},
		flags: []cli.Flag{
			formatFlag(tableFormats),
			&cli.StringFlag{Name: "run", Usage: "show a table of `RUN`: a folder, a run id or golden", DefaultText: "the last run"},
			&cli.StringSliceFlag{Name: "where", Usage: "keep the rows that meet `CONDITION`: COLUMN=V1,V2, or with != < <= > >="},
			&cli.StringSliceFlag{Name: "columns", Usage: "keep the columns `A,B`, in that order"},
			outFlag(), cacheFlag(), goldenFlag(), jsonFlag(),
		},
		maxArgs: 1,
		run:     runShow,
	}
}

func runShow(c *call) error {
	format, err := c.format(tableFormats)
	if err != nil {
		return err
	}
	t, err := c.findTable(c.Args().First())
	if err != nil {
		return err
	}
	if t, err = query.Select(t, c.StringSlice("where"), c.StringSlice("columns")); err != nil {
		return err
	}
	return c.printTable(t, format)
}

func (c *call) printTable(t *table.Table, format string) error {
	return c.print(func(out io.Writer) error {
		switch format {
		case "csv":
			return tabletext.CSV(out, t)
		case "json":
			return tabletext.JSON(out, t)
		}
		return tabletext.Aligned(out, t)
	})
}

func (c *call) findTable(name string) (*table.Table, error) {
	var data []byte
	var err error
	if strings.HasSuffix(name, ".arrow") || strings.ContainsAny(name, `/\`) {
		data, err = os.ReadFile(name)
	} else {
		var w *study.Workspace
		if w, err = c.workspace(); err != nil {
			return nil, err
		}
		var run *study.Stored
		if run, err = w.Open(c.String("run")); err != nil {
			return nil, err
		}
		defer run.Close()
		if name == "" {
			return listTables(run), nil
		}
		data, err = w.Table(run, strings.ToLower(name))
	}
	if err != nil {
		return nil, err
	}
	t, err := table.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return t, nil
}

func listTables(run *study.Stored) *table.Table {
	type row struct {
		Table string `col:"table,key"`
		Rows  int64  `col:"rows"`
		Bytes int64  `col:"bytes"`
	}
	var rows []row
	for _, t := range run.Manifest.Tables {
		rows = append(rows, row{t.Name, int64(t.Rows), t.Size})
	}
	return table.Declare[row]("tables", "").Table(rows)
}
