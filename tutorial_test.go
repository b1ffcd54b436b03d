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

// TestTutorial follows the page as a reader would: it saves the files, types the commands and compares their output.
func TestTutorial(t *testing.T) {
	page, err := os.ReadFile("docs/tutorial.md")
	if err != nil {
		t.Fatal(err)
	}
	var steps, files strings.Builder
	steps.WriteString("env HOME=$WORK\nrm repro.toml\n")
	saved := map[string]string{}
	for i, block := range regexp.MustCompile("(?ms)^```(.*?)\n(.*?)^```$").FindAllStringSubmatch(string(page), -1) {
		_, instruction, _ := strings.Cut(block[1], " ")
		switch verb, name, _ := strings.Cut(instruction, "="); {
		case block[1] == "console":
			steps.WriteString(session(block[2]))
		case verb == "save" && saved[name] == "", verb == "append" && saved[name] != "":
			saved[name] += block[2]
			fmt.Fprintf(&steps, "cp .page/%d %s\n", i, name)
			fmt.Fprintf(&files, "-- .page/%d --\n%s", i, saved[name])
		default:
			t.Fatalf("the block %q is neither a session nor a file", block[1])
		}
	}
	if !strings.Contains(steps.String(), "exits 1 repro check") {
		t.Fatalf("the page's commands were not found:\n%s", &steps)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "tutorial.txtar"), []byte(steps.String()+files.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, journeys(dir))
}

// session turns commands and their output into steps. A command exits 0 unless `echo $?` follows, and ... is any text.
func session(text string) string {
	var steps strings.Builder
	commands := strings.Split("\n"+strings.TrimSpace(text), "\n$ ")[1:]
	for i, typed := range commands {
		command, output, _ := strings.Cut(typed, "\n")
		if command == "echo $?" {
			continue
		}
		status := "0"
		if i+1 < len(commands) && strings.HasPrefix(commands[i+1], "echo $?\n") {
			status = strings.TrimPrefix(commands[i+1], "echo $?\n")
		}
		pattern := strings.NewReplacer(`\.\.\.`, ".*", "\n", `\n`, "'", "''").Replace(regexp.QuoteMeta(output))
		fmt.Fprintf(&steps, "exits %s %s\nstdout '(?s)\\A%s\\n\\z'\n", status, command, pattern)
	}
	return steps.String()
}
