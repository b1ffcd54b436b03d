package memory

import (
	"fmt"
	"os"
	"syscall"
)

// addressSpace is what is left of `ulimit -v`. The Go runtime takes over a gigabyte of it before anything is allocated.
func addressSpace() (uint64, error) {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_AS, &limit); err != nil {
		return 0, err
	}
	statm, _ := os.ReadFile("/proc/self/statm") // without it, nothing counts as taken
	var mapped, resident uint64
	_, _ = fmt.Sscan(string(statm), &mapped, &resident)
	return limit.Cur - min(limit.Cur, (mapped-resident)*uint64(os.Getpagesize())), nil
}
