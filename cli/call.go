package cli

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"time"

	"github.com/rs/zerolog"
	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/cache"
	"example.org/repro/study"
	"example.org/repro/study/config"
)

// call is one use of a command.
type call struct {
	*cli.Context
	sources fs.FS
	log     zerolog.Logger
	// stderr is where the log goes, above the progress bars while there are any.
	stderr *terminal
}

func newCall(ctx *cli.Context, declared command, sources fs.FS) *call {
	c := &call{Context: ctx, sources: sources, stderr: &terminal{}}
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
	return c
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" }

// colourful is false on Windows, whose older consoles print the codes.
func colourful(f *os.File) bool {
	return isTerminal(f) && os.Getenv("NO_COLOR") == "" && runtime.GOOS != "windows"
}

func (c *call) workspace() (*study.Workspace, error) {
	w := &study.Workspace{Out: c.String("out"), Golden: c.String("golden"), Jobs: runtime.GOMAXPROCS(0), Log: &c.log}
	if c.IsSet("jobs") {
		if w.Jobs = c.Int("jobs"); w.Jobs < 1 {
			return nil, fmt.Errorf("--jobs must be at least 1, not %d", w.Jobs)
		}
	}
	if info, err := os.Stat(w.Out); w.Out == "" || err == nil && !info.IsDir() {
		return nil, fmt.Errorf("--out %q is not a folder", w.Out)
	}
	dir, err := c.String("cache"), error(nil)
	if dir == "" {
		if dir, err = cache.DefaultDir(); err != nil {
			return nil, err
		}
	}
	w.Cache, err = cache.Open(dir)
	return w, err
}

func (c *call) config() (*config.File, error) {
	path := c.String("config")
	if path == "" {
		if _, err := os.Lstat(config.FileName); errors.Is(err, fs.ErrNotExist) {
			return &config.File{}, nil
		}
		path = config.FileName
	}
	data, err := pipeline.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the config: %w", err)
	}
	return config.Parse(path, data)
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

func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}
