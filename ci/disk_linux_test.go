//go:build integration

package ci

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
)

// TestRealDisk puts the cache and the output on a file system, in a mount namespace of the test's own, that is too
// small, then read-only, and at last large enough.
func TestRealDisk(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.run(0, "golden", "update")
	script := "mkdir disk; mount -t tmpfs -o size=4k none disk\n"
	try := `"$0" check -q --cache disk/cache --out disk/out >log 2>&1 && echo passed || tail -n 1 log` + "\n"
	for size := 20; size < 1500; size = size * 3 / 2 {
		script += fmt.Sprintf("mount -t tmpfs -o remount,size=%dk none disk\n%s", size, try)
	}
	script += "mount -t tmpfs -o remount,ro none disk\n" + try + "mount -t tmpfs -o remount,rw,size=20m none disk\n" + try
	proc := p.command()
	var err error
	proc.Path, err = exec.LookPath("unshare")
	must(t, err)
	proc.Args = []string{"unshare", "--map-root-user", "--mount", "sh", "-ec", script, p.binary}

	lines := strings.Split(strings.TrimSpace(p.finish(0, proc)), "\n")
	last := len(lines) - 1
	full := func(line string) bool { return strings.HasSuffix(line, "no space left on device") }
	passed := func(line string) bool { return line == "passed" }
	if !full(lines[0]) || !strings.HasSuffix(lines[last-1], "read-only file system") || !passed(lines[last]) {
		t.Errorf("want a full disk first, then a read-only one, then a pass; got\n%s", strings.Join(lines, "\n"))
	}
	for _, line := range lines[:last-1] {
		if !full(line) && !passed(line) {
			t.Errorf("neither a result nor a full disk: %s", line)
		}
	}
}
