//go:build unix

package script

import (
	"os/exec"
	"syscall"
)

// isolate gives the program a process group of its own, so that cancelling it ends its children too.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
