//go:build !windows

package script

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// family is a program with all its children: a process group.
type family struct {
	warden  *warden
	scratch string
	// group is 0 before the start and after the end, when its number may be given to another.
	group   int
	started time.Time
	ended   bool
}

// warden is one process that sees to it that no family, and no scratch folder, outlives repro.
type warden struct {
	mu      sync.Mutex
	process *exec.Cmd
	orders  io.WriteCloser
	// slots has the families at work, and nil in the places that are free.
	slots []*family
}

// watch is told of each slot's group and folder on its standard input, which closes however repro ends, kill -9 included.
const watch = `temp=$1 last=0
while read -r slot state; do eval "slot$slot=\$state"; last=$((slot > last ? slot : last)); done
while [ "$last" -ge 0 ]; do
	eval "set -- \$slot$last"
	[ "${1:-0}" = 0 ] || kill -s KILL -- "-$1"
	[ -z "$2" ] || [ ! -e "$temp/$2" ] || rm -rf -- "$temp/$2" || { sleep 1; rm -rf -- "$temp/$2"; }
	last=$((last - 1))
done`

// tell gives a family's state to the process, and with none frees its slot. Without a shell, programs run unwatched.
func (w *warden) tell(f *family, state string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.process == nil {
		w.process = exec.Command("/bin/sh", "-c", watch, "repro-watcher", filepath.Dir(f.scratch))
		w.process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		if orders, err := w.process.StdinPipe(); err == nil && w.process.Start() == nil {
			w.orders = orders
		}
	}
	if !slices.Contains(w.slots, nil) {
		w.slots = append(w.slots, nil)
	}
	slot := slices.Index(w.slots, f)
	if slot < 0 {
		slot = slices.Index(w.slots, nil)
	}
	if w.slots[slot] = f; state == "" {
		w.slots[slot] = nil // the process need not know, as the folder is gone
	} else if w.orders != nil {
		fmt.Fprintln(w.orders, slot, state)
	}
}

func (w *warden) close() {
	if w.orders != nil {
		_ = w.orders.Close()
		_ = w.process.Wait()
	}
	w.process, w.orders = nil, nil
}

func newFamily(w *warden, scratch string) *family {
	f := &family{warden: w, scratch: scratch}
	f.report()
	return f
}

func (f *family) report() {
	_, folder := filepath.Split(f.scratch)
	f.warden.tell(f, strconv.Itoa(f.group)+" "+folder)
}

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
	f.report()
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
	f.group = 0
	f.report()
}

func (f *family) close() { f.warden.tell(f, "") }
