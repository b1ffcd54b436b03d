//go:build !linux

package main

import (
	"math"
	"os"
	"os/exec"
	"strconv"
)

// runOnCores can only limit a Go program's threads here.
func runOnCores(cmd *exec.Cmd, n int) error {
	if n > 0 {
		cmd.Env = append(cmd.Env, "GOMAXPROCS="+strconv.Itoa(n))
	}
	return cmd.Run()
}

func peakMemory(*os.ProcessState) float64 { return math.NaN() }
