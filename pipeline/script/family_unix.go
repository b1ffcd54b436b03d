//go:build !windows

package script

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// family is a program with all its children: a process group.
type family struct {
	scratch string
	group   int
	watcher *exec.Cmd
	orders  io.Writer
}

// watch is told of the group on its standard input, which closes however repro ends, kill -9 included.
const watch = `while read -r line; do group=$line; done
[ -z "$group" ] || kill -s KILL -- "-$group"
[ -z "$1" ] || rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; }`

// newFamily sees to it that neither the family nor its scratch folder, if it has one, outlives repro.
func newFamily(scratch string) *family {
	f := &family{scratch: scratch, orders: io.Discard}
	watcher := exec.Command("/bin/sh", "-c", watch, "repro-watcher", scratch)
	watcher.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	// On a system without a shell, the program runs unwatched.
	if orders, err := watcher.StdinPipe(); err == nil && watcher.Start() == nil {
		f.watcher, f.orders = watcher, orders
	}
	return f
}

func (f *family) start(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	f.group = cmd.Process.Pid
	fmt.Fprintln(f.orders, f.group)
	return nil
}

func (f *family) alive() bool { return len(f.members()) > 0 }

// members gives what kill takes. Where /proc tells, it leaves out the dead that nothing reaps, as in many containers,
// and has the children that left the group but still work in the scratch folder.
func (f *family) members() []int {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	if len(processes) == 0 && syscall.Kill(-f.group, 0) == nil {
		return []int{-f.group}
	}
	scratch, errScratch := os.Stat(f.scratch)
	var members []int
	for _, process := range processes {
		stat, _ := os.ReadFile(process + "/stat")
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:])) // state, parent, group, session, terminal
		if len(fields) < 5 || fields[0] == "Z" {
			continue
		}
		member := fields[2] == strconv.Itoa(f.group)
		if !member && errScratch == nil && fields[4] == "0" { // with a terminal, it is the user looking in
			above, err := os.Stat(process + "/cwd/..")
			member = err == nil && os.SameFile(above, scratch)
		}
		if pid, err := strconv.Atoi(filepath.Base(process)); err == nil && member {
			members = append(members, pid)
		}
	}
	return members
}

func (f *family) kill() {
	_ = syscall.Kill(-f.group, syscall.SIGKILL)
	if f.scratch != "" {
		for _, member := range f.members() {
			_ = syscall.Kill(member, syscall.SIGKILL)
		}
	}
	fmt.Fprintln(f.orders) // the group's number may now be given to another
}

func (f *family) close() {
	if f.watcher != nil {
		_ = f.watcher.Process.Kill()
		_ = f.watcher.Wait()
	}
}
