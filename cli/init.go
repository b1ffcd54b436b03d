package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/urfave/cli/v2"

	"example.org/repro/study/config"
	"example.org/repro/study/reference"
)

func initCommand() command {
	return command{
		name: "init", summary: "write a commented repro.toml",
		about:    "Every parameter stands in it as a comment, with its default and meaning. An existing file is never replaced.",
		examples: []string{"repro init", "repro init --config other.toml"},
		flags:    []cli.Flag{&cli.StringFlag{Name: "config", Usage: "write `FILE`", Value: config.FileName, TakesFile: true}},
		run: func(c *call) error {
			decls, err := c.program.Params()
			if err != nil {
				return err
			}
			path := cmp.Or(c.String("config"), config.FileName)
			file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
			if errors.Is(err, fs.ErrExist) {
				return fmt.Errorf("%s exists already; move it, or name another file with --config", path)
			} else if err != nil {
				return err
			}
			if err := errors.Join(reference.Config(file, decls), file.Close()); err != nil {
				return errors.Join(err, os.Remove(path))
			}
			return c.printf("Wrote %s.\n", path)
		},
	}
}
