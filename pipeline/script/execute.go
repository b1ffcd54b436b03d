package script

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
)

// CommandLine spells a command as a POSIX shell would take it.
func CommandLine(words []string) string { return shellescape.QuoteCommand(words) }

// How much of the end of a program's output is read, how much of that makes its log, and how much is shown when it fails.
const (
	keptOutput   = 4 << 20
	loggedOutput = 1 << 20
	shownOutput  = 4 << 10
)

// grace is how long a program's children have to finish after it.
const grace = 5 * time.Second

var errLeftRunning = fmt.Errorf("a process that it started was still running %v after it ended, so its outputs may be half written; "+
	"make it wait for what it starts (`wait` in a shell), or stop it", grace)

// execute runs a program, and gives its standard output and error together. None of its family outlives the call.
// With patience, the program has succeeded only if its children end within that time.
func (f *family) execute(ctx context.Context, cmd *exec.Cmd, patience time.Duration) (string, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return "", err
	}
	defer reader.Close()
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = writer, writer, time.Second
	err = f.start(cmd)
	if writer.Close(); err != nil {
		return "", err
	}
	var output tail
	reading, endOfOutput := context.WithCancel(context.Background())
	go func() {
		_, _ = io.Copy(&output, reader)
		endOfOutput()
	}()
	ends(reading, shortProgram)
	err = cmd.Wait()
	for start := time.Now(); err == nil && patience > 0 && ctx.Err() == nil && (f.alive() || !ends(reading, pollInterval)); {
		if time.Sleep(pollInterval); time.Since(start) > patience {
			err = errLeftRunning
		}
	}
	if f.kill(); !ends(reading, time.Second) { // a process beyond the family's reach holds the pipe
		reader.Close()
		<-reading.Done()
	}
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	return string(output), err
}

// shortProgram is how long the end of the output is awaited first. Waiting in a system call keeps Go's runtime busy.
const shortProgram = 250 * time.Millisecond

const pollInterval = 20 * time.Millisecond

func ends(ctx context.Context, within time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(within):
	}
	return ctx.Err() != nil
}

// ask runs a command that describes the environment.
func (e *environment) ask(ctx context.Context, command []string, dir, input string) (string, error) {
	w := newWarden("")
	defer w.close()
	f := newFamily(w, "")
	defer f.close()
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdin = dir, e.variables, strings.NewReader(input)
	output, err := f.execute(ctx, cmd, 0)
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return "", fmt.Errorf("%s: %w%s", CommandLine(command), err, said(e.censor.log(output)))
	}
	return output, nil
}

// said is the end of a program's log, as the close of an error message.
func said(log string) string {
	if len(log) > shownOutput {
		log = "…" + log[len(log)-shownOutput:]
	}
	if log = strings.TrimSpace(strings.ToValidUTF8(log, "")); log == "" {
		return ""
	}
	return "; it said:\n" + log
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	if *t = append(*t, p...); len(*t) > 2*keptOutput {
		*t = append((*t)[:0], (*t)[len(*t)-keptOutput:]...)
	}
	return len(p), nil
}
