package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A bench runs one group's commands. It keeps the first error, and after that runs nothing.
type bench struct {
	options
	ctx      context.Context
	programs string // the folder of what was built
	scratch  string
	err      error
}

func (b *bench) check(err error) {
	if b.err == nil {
		b.err = err
	}
}

// expect fails the group if a command did not do the work that it is timed for.
func (b *bench) expect(holds bool, format string, args ...any) {
	if !holds {
		b.check(fmt.Errorf(format, args...))
	}
}

// folder makes a new, empty one.
func (b *bench) folder() string {
	dir, err := os.MkdirTemp(b.scratch, "")
	b.check(err)
	return dir
}

type command struct {
	args   []string
	dir    string
	env    []string // on top of ours
	cores  int      // the most that it may use; 0 for all
	status int      // the exit status that is expected
}

// usage is what a command took, with the children that it waited for.
type usage struct {
	wall, cpu float64 // seconds
	memory    float64 // the peak of resident bytes, or NaN
}

func wall(u usage) float64   { return u.wall }
func cpu(u usage) float64    { return u.cpu }
func memory(u usage) float64 { return u.memory }

// run times a command. Its output goes to a file, so that no reader competes with it and this process stays small:
// Linux counts the parent's peak memory towards a child's.
func (b *bench) run(c command) usage {
	if b.err != nil {
		return usage{}
	}
	stdout, errOut := os.Create(b.outputPath())
	stderr, errLog := os.Create(filepath.Join(b.scratch, "stderr"))
	defer stdout.Close()
	defer stderr.Close()
	if b.check(errors.Join(errOut, errLog)); b.err != nil {
		return usage{}
	}
	cmd := exec.CommandContext(b.ctx, c.args[0], c.args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.dir, stdout, stderr
	cmd.Env = append(slices.DeleteFunc(cmd.Environ(), isReproSetting), c.env...)

	start := time.Now()
	err := runOnCores(cmd, c.cores)
	elapsed, state := time.Since(start), cmd.ProcessState
	if state == nil || state.ExitCode() != c.status {
		said, _ := os.ReadFile(stderr.Name()) // it only adds to the message
		if state != nil {
			err = fmt.Errorf("%v, not %d", state, c.status)
		}
		b.check(fmt.Errorf("%s: %w\n%s", strings.Join(c.args, " "), err, bytes.TrimSpace(said[max(0, len(said)-1000):])))
		return usage{}
	}
	return usage{elapsed.Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peakMemory(state)}
}

// isReproSetting finds the user's own cache, remote and kernel, which a benchmark must leave alone.
func isReproSetting(variable string) bool { return strings.HasPrefix(variable, "REPRO_") }

func (b *bench) outputPath() string { return filepath.Join(b.scratch, "stdout") }

// output is what the last command printed.
func (b *bench) output() []byte {
	data, err := os.ReadFile(b.outputPath())
	b.check(err)
	return data
}

// printed decodes the last command's output.
func printed[T any](b *bench) (value T) {
	b.check(json.Unmarshal(b.output(), &value))
	return value
}

// alternate takes each measurement in turn, round after round, so that a drift in the machine's speed reaches all alike.
func alternate[T any](rounds int, measurements ...func() T) [][]T {
	results := make([][]T, len(measurements))
	for range rounds {
		for i, measure := range measurements {
			results[i] = append(results[i], measure())
		}
	}
	return results
}

// timer is the measurement of a command that can be repeated as it is.
func (b *bench) timer(c command) func() usage { return func() usage { return b.run(c) } }
