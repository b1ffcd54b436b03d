//go:build integration

package answers_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.org/repro/pipeline/table"
)

func TestRGivesTheReference(t *testing.T) {
	var text strings.Builder
	for i, run := range toyRuns(t, toyStudy, 4) {
		trials, err := table.Parse(run.Tables["toy_trials"])
		if err != nil {
			t.Fatal(err)
		}
		if i == 0 {
			text.WriteString(strings.Join(trials.Schema().Names(), ",") + "\n")
		}
		for row := range trials.Len() {
			var cells []string
			for _, c := range trials.Columns {
				cells = append(cells, c.Text(row))
			}
			text.WriteString(strings.Join(cells, ",") + "\n")
		}
	}
	path := filepath.Join(t.TempDir(), "trials.csv")
	if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), "Rscript", "testdata/reference.R", path)
	command.Env, command.Stderr = append(os.Environ(), "LC_ALL=C.UTF-8"), os.Stderr
	out, err := command.Output()
	if err != nil || !cmp.Equal(reference(t), parseReference(t, out), cmpopts.EquateApprox(1e-7, 0)) {
		t.Errorf("R ends with %v, and prints:\n%s", err, out)
	}
}
