//go:build !windows

package script

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// family is a program with all its children: a process group.
type family struct {
	warden  *warden
	scratch string
	group   int
	started time.Time
	ended   bool
}

// warden is one process that sees to it that neither a family nor the folder that they work in outlives repro.
type warden struct {
	process *exec.Cmd
	orders  io.WriteCloser
}

// watch hears of each group as it starts and ends, on its standard input, which closes however repro ends, kill -9 included.
const watch = `groups=' '
while read -r group; do
	case $groups in *" $group "*) groups="${groups%%" $group "*} ${groups#*" $group "}" ;; *) groups="$groups$group " ;; esac
done
for group in $groups; do kill -s KILL -- "-$group"; done
[ ! -e "$1" ] || rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; }`

// newWarden may be given no folder. On a system without a shell, programs run unwatched.
func newWarden(folder string) *warden {
	w := &warden{process: exec.Command("/bin/sh", "-c", watch, "repro-watcher", folder)}
	w.process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if orders, err := w.process.StdinPipe(); err == nil && w.process.Start() == nil {
		w.orders = orders
	}
	return w
}

func (w *warden) tell(group int) {
	if w.orders != nil {
		fmt.Fprintln(w.orders, group)
	}
}

func (w *warden) close() {
	if w.orders != nil {
		_ = w.orders.Close()
		_ = w.process.Wait()
	}
}

func newFamily(w *warden, scratch string) *family { return &family{warden: w, scratch: scratch} }

// suspects lists the processes that may be members, where /proc tells. Looking at all of them costs more than a short
// program does, and numbers are given out in turn, so after such a one it lists only those given out since it began.
func (f *family) suspects() (pids []int) {
	text, _ := os.ReadFile("/proc/sys/kernel/ns_last_pid")
	last, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	if last >= f.group && last < f.group+100 && time.Since(f.started) < time.Second {
		for pid := f.group; pid <= last; pid++ {
			pids = append(pids, pid)
		}
		return pids
	}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

func (f *family) start(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	f.started = time.Now()
	if err := cmd.Start(); err != nil {
		return err
	}
	f.group = cmd.Process.Pid
	f.warden.tell(f.group)
	return nil
}

func (f *family) alive() bool {
	f.ended = len(f.members()) == 0
	return !f.ended
}

// members gives what kill takes. Where /proc tells, it leaves out the dead that nothing reaps, as in many containers,
// and has the children that left the group but still work in the scratch folder.
func (f *family) members() []int {
	suspects := f.suspects()
	if len(suspects) == 0 && syscall.Kill(-f.group, 0) == nil {
		return []int{-f.group}
	}
	scratch, errScratch := os.Stat(f.scratch)
	var members []int
	for _, pid := range suspects {
		process := "/proc/" + strconv.Itoa(pid)
		group, err := unix.Getpgid(pid)
		if err != nil {
			continue
		}
		if group != f.group {
			if above, err := os.Stat(process + "/cwd/.."); errScratch != nil || err != nil || !os.SameFile(above, scratch) {
				continue
			}
		}
		stat, _ := os.ReadFile(process + "/stat")
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:])) // state, parent, group, session, terminal
		if len(fields) >= 5 && fields[0] != "Z" && (group == f.group || fields[4] == "0") { // with a terminal, it is the user looking in
			members = append(members, pid)
		}
	}
	return members
}

func (f *family) kill() {
	_ = syscall.Kill(-f.group, syscall.SIGKILL)
	if f.scratch != "" && !f.ended {
		for _, member := range f.members() {
			_ = syscall.Kill(member, syscall.SIGKILL)
		}
	}
	f.warden.tell(f.group) // its number may now be given to another
}

func (*family) close() {}
