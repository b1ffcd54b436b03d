package main

import (
	"os"
	"syscall"
)

func peakMemory(state *os.ProcessState) float64 {
	return 1024 * float64(state.SysUsage().(*syscall.Rusage).Maxrss)
}
