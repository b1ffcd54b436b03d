package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"time"

	"github.com/rs/zerolog"
	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"example.org/repro/study"
)

// call is one use of a command.
type call struct {
	*cli.Context
	ctx     context.Context
	program study.Program
	// study is open for every command that lists --cache.
	study *study.Study
	log   zerolog.Logger
	// stderr is where the log goes, above the progress bars while there are any.
	stderr *terminal
}

func newCall(ctx *cli.Context, declared command, program study.Program) (*call, error) {
	c := &call{Context: ctx, ctx: ctx.Context, program: program, stderr: &terminal{}}
	level := zerolog.InfoLevel
	if c.Bool("quiet") {
		level = zerolog.WarnLevel
	}
	lines := zerolog.ConsoleWriter{Out: c.stderr, NoColor: !colourful(os.Stderr), TimeFormat: time.TimeOnly}
	lines.FormatPrepare = func(event map[string]any) error {
		if message, ok := event[zerolog.MessageFieldName].(string); ok {
			event[zerolog.MessageFieldName] = printableLines(message)
		}
		return nil
	}
	c.log = zerolog.New(lines).Level(level).With().Timestamp().Logger()
	for _, name := range []string{"set", "seeds"} {
		if c.IsSet(name) && !hasFlag(declared.flags, name) {
			c.log.Warn().Msgf("--%s has no effect on %s, which makes no run", name, declared.name)
		}
	}
	if !hasFlag(declared.flags, "cache") {
		return c, nil
	}
	options, err := c.options()
	if err == nil {
		c.study, err = study.Open(program, options)
	}
	return c, err
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" }

// colourful is false on Windows, whose older consoles print the codes.
func colourful(f *os.File) bool {
	return isTerminal(f) && os.Getenv("NO_COLOR") == "" && runtime.GOOS != "windows"
}

// print writes a result to standard output, and reports a failure to do so.
func (c *call) print(write func(io.Writer) error) error {
	out := bufio.NewWriterSize(c.App.Writer, 64<<10)
	return errors.Join(write(out), out.Flush())
}

func (c *call) printf(format string, args ...any) error {
	_, err := fmt.Fprintf(c.App.Writer, format, args...)
	return err
}

func printJSON[T any](c *call, value T) error {
	encoder := json.NewEncoder(c.App.Writer)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// answer prints a result: the value with --json, and else a line of text.
func answer[T any](c *call, value T, format string, args ...any) error {
	if c.Bool("json") {
		return printJSON(c, value)
	}
	return c.printf(format+"\n", args...)
}
