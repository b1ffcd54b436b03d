package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// runOnCores confines a command to the first n cores that we may use, unless n is 0.
func runOnCores(cmd *exec.Cmd, n int) error {
	if n == 0 {
		return cmd.Run()
	}
	runtime.LockOSThread() // a child inherits the cores of the thread that starts it
	defer runtime.UnlockOSThread()
	var all, some unix.CPUSet
	if err := unix.SchedGetaffinity(0, &all); err != nil {
		return err
	}
	if all.Count() < n {
		return fmt.Errorf("it needs %d cores", n)
	}
	for core := 0; some.Count() < n; core++ {
		if all.IsSet(core) {
			some.Set(core)
		}
	}
	if err := unix.SchedSetaffinity(0, &some); err != nil {
		return err
	}
	return errors.Join(cmd.Run(), unix.SchedSetaffinity(0, &all))
}

func peakMemory(state *os.ProcessState) float64 {
	return 1024 * float64(state.SysUsage().(*syscall.Rusage).Maxrss)
}
