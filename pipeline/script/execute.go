package script

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
)

// CommandLine spells a command as a POSIX shell would take it.
func CommandLine(words []string) string { return shellescape.QuoteCommand(words) }

// How much of the end of a program's output is kept, and how much of that is shown when it fails.
const (
	keptOutput  = 4 << 20
	shownOutput = 4 << 10
)

// execute runs a program, and gives its standard output and error together. Neither it nor its children outlive ctx.
func execute(ctx context.Context, command []string, dir string, variables []string, input string) (string, error) {
	var output tail
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, variables, strings.NewReader(input), &output, &output
	cmd.WaitDelay = time.Second
	isolate(cmd)
	err := cmd.Run()
	if cmd.Process != nil {
		_ = cmd.Cancel() // whatever it left running
	}
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return string(output), nil
	}
	return "", fmt.Errorf("%s: %w%s", CommandLine(command), err, said(string(output)))
}

// said is the end of a program's output, as the close of an error message.
func said(output string) string {
	if len(output) > shownOutput {
		output = "…" + output[len(output)-shownOutput:]
	}
	if output = strings.TrimSpace(strings.ToValidUTF8(output, "")); output == "" {
		return ""
	}
	return "; it said:\n" + output
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	if *t = append(*t, p...); len(*t) > 2*keptOutput {
		*t = append((*t)[:0], (*t)[len(*t)-keptOutput:]...)
	}
	return len(p), nil
}
