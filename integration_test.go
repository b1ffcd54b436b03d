//go:build integration

package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestPythonAndR needs python3 with pandas, pyarrow, matplotlib, pip and setuptools, and R with arrow, on PATH.
func TestPythonAndR(t *testing.T) {
	params := journeys("testdata/integration")
	params.Cmds["example"] = cmdExample
	testscript.Run(t, params)
}

// example NAME adds a shipped example to the journey's study.
func cmdExample(ts *testscript.TestScript, _ bool, args []string) {
	dir := filepath.Join(ts.Getenv("CHECKOUT"), "examples", args[0])
	files, err := os.ReadDir(dir)
	ts.Check(err)
	for _, file := range files {
		if !file.IsDir() {
			start, _ := os.ReadFile(ts.MkAbs(file.Name()))
			ts.Check(os.WriteFile(ts.MkAbs(file.Name()), append(start, ts.ReadFile(filepath.Join(dir, file.Name()))...), 0o666))
		}
	}
}
