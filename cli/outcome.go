package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/table"
	"example.org/repro/pipeline/tabletext"
	"example.org/repro/results/summary"
)

// stageJSON is a task in the output of --json.
type stageJSON struct {
	Name     string          `json:"name"`
	ID       string          `json:"id"`
	Seed     *int32          `json:"seed,omitempty"`
	Network  string          `json:"network,omitempty"`
	Status   pipeline.Status `json:"status"`
	Reasons  []string        `json:"reasons,omitempty"`
	Remote   bool            `json:"remote,omitempty"`
	Seconds  float64         `json:"seconds,omitempty"`
	Failure  string          `json:"failure,omitempty"`
	Unstable []string        `json:"non_deterministic,omitempty"`
	Notes    []string        `json:"notes,omitempty"`
}

func stagesJSON(result *pipeline.Result) []stageJSON {
	stages := make([]stageJSON, len(result.Outcomes))
	for i, o := range result.Outcomes {
		stages[i] = stageJSON{o.Task.Stage.Name, o.ID, nil, o.Task.Variant, o.Status, o.Reasons, o.Fetched,
			o.Elapsed.Seconds(), o.Failure, o.Unstable, o.Notes}
		if o.Task.Stage.PerSeed {
			stages[i].Seed = &o.Task.Seed
		}
	}
	return stages
}

// tally says what became of the stages, as in "3 of 13 stages ran; 10 were cached".
func tally(result *pipeline.Result, status pipeline.Status) string {
	text := fmt.Sprintf("%d of %s %s; %d cached", result.Count(status), count(len(result.Outcomes), "stage"), status, result.Count(pipeline.Cached))
	fetched := 0
	for _, o := range result.Outcomes {
		if o.Fetched {
			fetched++
		}
	}
	if fetched > 0 {
		text += fmt.Sprintf(" (%d from the remote)", fetched)
	}
	if failed := result.Count(pipeline.Failed); failed > 0 {
		text += fmt.Sprintf("; %d failed", failed)
	}
	return text
}

// reportPath is empty if the run has no report.
func (f *finished) reportPath() string {
	for _, o := range f.result.Outcomes {
		if slices.ContainsFunc(o.Files, func(file manifest.Object) bool { return file.Name == manifest.ReportName }) {
			return filepath.Join(f.workspace.Out, manifest.ReportName)
		}
	}
	return ""
}

// show prints what a run ends with: the claims, and where the results are.
func (f *finished) show() error {
	if f.Bool("json") {
		return cmp.Or(f.showJSON(), f.verdict())
	}
	err := f.print(func(out io.Writer) error {
		if err := summary.Write(out, f.summary, colourful(os.Stdout)); err != nil {
			return err
		}
		if f.summary.Claims != nil {
			fmt.Fprintln(out)
		}
		fmt.Fprintf(out, "Run %s, %s: %s.\n", f.manifest.ID, time.Since(f.started).Round(time.Millisecond), tally(f.result, pipeline.Ran))
		fmt.Fprintln(out, "Tables:", filepath.Join(f.workspace.Out, "tables"))
		if path := f.reportPath(); path != "" {
			fmt.Fprintln(out, "Report:", path)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return f.verdict()
}

func (f *finished) showJSON() error {
	var claims bytes.Buffer
	if f.summary.Claims != nil {
		t, err := table.Parse(f.summary.Claims)
		if err == nil {
			err = tabletext.JSON(&claims, t)
		}
		if err != nil {
			return err
		}
	}
	return printJSON(f.call, struct {
		Run    string          `json:"run"`
		Out    string          `json:"out"`
		Report string          `json:"report,omitempty"`
		Stages []stageJSON     `json:"stages"`
		Claims json.RawMessage `json:"claims,omitempty"`
	}{f.manifest.ID, f.workspace.Out, f.reportPath(), stagesJSON(f.result), claims.Bytes()})
}
