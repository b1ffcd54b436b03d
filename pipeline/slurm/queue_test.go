//go:build unix

package slurm

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// mockSlurm leaves only an sbatch with this body, and a scancel, on the PATH. Both note their calls in the file $CALLS.
func mockSlurm(t *testing.T, sbatch string) (calls func() string) {
	dir := t.TempDir()
	for name, body := range map[string]string{"sbatch": sbatch, "scancel": `echo scancel "$@" >>"$CALLS"`} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+body+"\n"), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir)
	t.Setenv("CALLS", filepath.Join(dir, "calls"))
	return func() string {
		text, _ := os.ReadFile(os.Getenv("CALLS"))
		return string(text)
	}
}

func threeJobs(t *testing.T, options ...string) *Submission {
	return &Submission{Settings: Settings{Options: options}, Folder: Folder(t.TempDir()), Shards: 3, Missing: []int{0, 1, 2}, Shared: true}
}

func submit(t *testing.T, s *Submission) error {
	_, err := s.Submit(t.Context(), func(string) error { return nil })
	return err
}

func TestAllJobsGoToOneCluster(t *testing.T) {
	// As with sbatch, the last option prevails. Given the choice, it takes a at first, and b once a is busy.
	const sbatch = `for option; do case $option in --clusters=*) cluster=${option#*=} ;; esac; done
		if [ "$cluster" = a,b ]; then if [ -e "$CALLS" ]; then cluster=b; else cluster=a; fi; fi
		printf %s "$cluster" >>"$CALLS"; echo "7;$cluster"`
	s := threeJobs(t, "--clusters=a,b")
	calls := mockSlurm(t, sbatch)
	if err := submit(t, s); err != nil || calls() != "aaa" {
		t.Errorf("the jobs went to %q: %v", calls(), err)
	}
	calls = mockSlurm(t, sbatch)
	script, _ := s.Script()
	if said, err := exec.Command("/bin/sh", "-c", script).CombinedOutput(); err != nil || calls() != "aaa" {
		t.Errorf("the printed script's jobs went to %q: %v %s", calls(), err, said)
	}
}

func TestALimitOnJobsGetsAHint(t *testing.T) {
	const policy = "\nsbatch: error: Batch job submission failed: Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)"
	for refusal, hinted := range map[string]bool{
		"QOSMaxSubmitJobPerUserLimit" + policy:   true,
		"AssocGrpSubmitJobsLimit" + policy:       true,
		policy:                                   true,
		"QOSMaxWallDurationPerJobLimit" + policy: false,
		"Invalid job array specification":        true,
		"Invalid partition name specified":       false,
	} {
		calls := mockSlurm(t, `case $* in *--array=*) echo "$REFUSAL" >&2; exit 1 ;; esac; echo 7`)
		t.Setenv("REFUSAL", refusal)
		if err := submit(t, threeJobs(t)); err == nil || strings.Contains(err.Error(), "max_array") != hinted || calls() != "scancel 7\n" {
			t.Errorf("%s: got %v, and the calls %q", refusal, err, calls())
		}
	}
}
