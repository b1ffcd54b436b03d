//go:build integration

package table_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestOtherProgramsReadAMergedFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "sweep.arrow")
	must(path, os.WriteFile(path, sweepFile(), 0o600))
	for _, command := range [][]string{
		{"python3", "-c", `import sys, pyarrow as pa
t = pa.ipc.open_file(sys.argv[1]).read_all()
t.validate(full=True)
print(t.num_rows, *(t[name][5] for name in ["train.rate", "reading", "type"]), t["value"].null_count)`},
		{"Rscript", "-e", `t <- arrow::read_feather(commandArgs(TRUE)); cat(nrow(t), t$train.rate[6], paste(t$reading[6], t$type[6]), sum(is.na(t$value)))`},
	} {
		out, err := exec.CommandContext(t.Context(), command[0], append(command[1:], path)...).Output()
		if got, want := strings.TrimSpace(string(out)), "8 0.001 floored acronym 2"; err != nil || got != want {
			t.Errorf("%s gives %q, %v; want %q", command[0], got, err, want)
		}
	}
}
