//go:build integration

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestTutorial follows each page as a reader would: it saves and edits the files, types the commands and compares
// their output.
func TestTutorial(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"tutorial", "tutorial-model"} {
		page, err := os.ReadFile("docs/" + name + ".md")
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name+".txtar"), []byte(journey(t, string(page))), 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	testscript.Run(t, journeys(dir))
}

const emptyFolder = `env HOME=$WORK GIT_AUTHOR_NAME=a GIT_COMMITTER_NAME=a EMAIL=a@example.org
mkdir study
cd study
`

// pullRequest runs the project's own workflow on what is committed, with an empty cache.
const pullRequest = `exec git clone --quiet . $WORK/runner
cd $WORK/runner
env RUNNER_TEMP=$WORK GITHUB_STEP_SUMMARY=$WORK/summary GITHUB_OUTPUT=$WORK/output REPRO_CACHE=$WORK/runner-cache
exits 1 bash $CHECKOUT/testdata/workflow_step.sh .github/workflows/repro.yml 'Check against the golden files'
exec bash $CHECKOUT/testdata/workflow_step.sh .github/workflows/repro.yml 'Draw the differences'
grep 'is drawn over' diff.html
`

func journey(t *testing.T, page string) string {
	var steps, files strings.Builder
	for i, block := range regexp.MustCompile("(?ms)^```(.*?)\n(.*?)^```$").FindAllStringSubmatch(page, -1) {
		_, instruction, _ := strings.Cut(block[1], " ")
		text := strings.TrimSpace(block[2])
		switch verb, name, _ := strings.Cut(instruction, "="); {
		case block[1] == "console":
			steps.WriteString(session(text))
		case verb == "save" || verb == "append":
			fmt.Fprintf(&steps, "exec sh -c 'cat $HOME/.page/%d >>%s'\n", i, name)
			fmt.Fprintf(&files, "-- .page/%d --\n%s", i, block[2])
		case verb == "edit":
			before, after, _ := strings.Cut(text[1:], "\n+")
			fmt.Fprintf(&steps, "replace %s '%s' '%s'\n", name, before, after)
		case verb == "summary":
			fmt.Fprintf(&steps, "%sgrep %s $WORK/summary\n", pullRequest, whole(text))
		default:
			t.Fatalf("the block %q is neither a session nor a file", block[1])
		}
	}
	if !strings.Contains(steps.String(), "exits 1 repro") {
		t.Fatalf("the page's commands were not found:\n%s", &steps)
	}
	return emptyFolder + steps.String() + files.String()
}

// whole is a quoted pattern for all of an output, in which ... is any text.
func whole(output string) string {
	pattern := strings.NewReplacer(`\.\.\.`, ".*", "\n", `\n`, "'", "''").Replace(regexp.QuoteMeta(output))
	return `'(?s)\A` + pattern + `\n?\z'`
}

// session turns commands and their output into steps. A command exits 0 unless `echo $?` follows.
func session(text string) string {
	var steps strings.Builder
	commands := strings.Split("\n"+text, "\n$ ")[1:]
	for i, typed := range commands {
		command, output, _ := strings.Cut(typed, "\n")
		if command == "echo $?" {
			continue
		}
		status := "0"
		if i+1 < len(commands) && strings.HasPrefix(commands[i+1], "echo $?\n") {
			status = strings.TrimPrefix(commands[i+1], "echo $?\n")
		}
		fmt.Fprintf(&steps, "exits %s %s\nstdout %s\n", status, command, whole(output))
	}
	return steps.String()
}
