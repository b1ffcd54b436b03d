package main

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/klauspost/cpuid/v2"
)

const (
	pagePath  = "docs/performance.md"
	beginMark = "<!-- begin: written by ci/bench -->\n"
	endMark   = "<!-- end -->\n"
)

func hardware() string {
	c := cpuid.CPU
	return fmt.Sprintf("%s (family %d, model %d), %d cores, %s/%s, %s",
		cmp.Or(c.BrandName, "an unnamed CPU"), c.Family, c.Model, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
}

// writePage leaves the folders of the peers out of the command, since they do not affect the figures.
func writePage(o options, rows []row) error {
	command := fmt.Sprintf("go run ./ci/bench -write -rounds %d", o.rounds)
	if o.full {
		command += " -full"
	}
	page, err := os.ReadFile(pagePath)
	if err != nil {
		return err
	}
	stamp := fmt.Sprintf("Measured by `%s` on %s. Hardware: %s.", command, time.Now().Format(time.DateOnly), hardware())
	updated, err := replaceMarked(string(page), stamp+"\n\n"+markdown(rows))
	if err != nil {
		return fmt.Errorf("%s: %w", pagePath, err)
	}
	return os.WriteFile(pagePath, []byte(updated), 0o666)
}

func replaceMarked(page, text string) (string, error) {
	before, rest, _ := strings.Cut(page, beginMark)
	_, after, found := strings.Cut(rest, endMark)
	if !found {
		return "", fmt.Errorf("expected the line %q and after it %q", beginMark, endMark)
	}
	return before + beginMark + "\n" + text + "\n" + endMark + after, nil
}
