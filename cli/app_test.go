package cli

import (
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"example.org/repro/study"
)

func TestEveryCommandsHelpHasAnExampleAndItsExitStatuses(t *testing.T) {
	var check func(path string, commands []*cli.Command)
	check = func(path string, commands []*cli.Command) {
		for _, c := range commands {
			name := path + " " + c.Name
			_, examples, _ := strings.Cut(c.Description, "Examples:")
			if !strings.Contains(examples, name) || !strings.Contains(examples, "Exit status") {
				t.Errorf("the help of %s is %q", name, c.Description)
			}
			check(name, c.Subcommands)
		}
	}
	check("repro", newApp(study.Program{}).Commands)
}
