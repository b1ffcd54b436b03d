package script

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
)

var (
	//go:embed probe.py
	pythonProbe string
	//go:embed probe.R
	rProbe string
)

// probeTimeout bounds a command that should only print versions.
const probeTimeout = 2 * time.Minute

// interpreter is a language whose environment repro can fingerprint by itself.
type interpreter struct{ name, probe string }

func interpreterOf(program string) *interpreter {
	name := strings.TrimSuffix(strings.ToLower(filepath.Base(program)), ".exe")
	switch {
	case name == "rscript":
		return &interpreter{"R", rProbe}
	case regexp.MustCompile(`^(python|pypy|py)[0-9.]*t?$`).MatchString(name):
		return &interpreter{"Python", pythonProbe}
	}
	return nil
}

// probe asks in the project's folder, where a shim such as pyenv's picks the interpreter that the user means.
func (e *environment) probe(ctx context.Context, s manifest.Script) error {
	ctx, cancel := context.WithTimeoutCause(ctx, probeTimeout, fmt.Errorf("no answer within %v", probeTimeout))
	defer cancel()
	dir := filepath.FromSlash(s.Dir)
	if _, err := os.Stat(dir); err != nil { // a run from elsewhere, made again
		dir = "."
	}
	if len(s.Version) > 0 {
		output, err := execute(ctx, s.Version, dir, e.variables, "")
		if err != nil {
			return fmt.Errorf("version: %w", err)
		}
		e.fingerprint["the version command's output"] = digest.Of([]byte(output))
	}
	for _, name := range s.Env {
		if info, err := os.Stat(os.Getenv(name)); err == nil && info.Mode().IsRegular() && filepath.IsAbs(os.Getenv(name)) {
			if e.fingerprint["the file that $"+name+" names"], err = digest.OfFile(os.Open(os.Getenv(name))); err != nil {
				return fmt.Errorf("env: %s: %w", name, err)
			}
		}
	}
	language := interpreterOf(e.program)
	if language == nil {
		return e.hashProgram()
	}
	output, err := execute(ctx, []string{e.program, "-"}, dir, e.variables, language.probe)
	if err != nil {
		return fmt.Errorf("cannot ask %s for its version and packages: %w", language.name, err)
	}
	return e.learn(ctx, language.name, output)
}

// hashProgram covers a program that is itself a user's script. A relative path leads to one of the stage's files.
func (e *environment) hashProgram() error {
	if !filepath.IsAbs(e.program) && filepath.Base(e.program) != e.program {
		return nil
	}
	path, err := exec.LookPath(e.program)
	if err != nil {
		return fmt.Errorf(`%w; a command is a list of words, and one of your own files is started as "./NAME"`, err)
	}
	e.fingerprint["the program"], err = digest.OfFile(os.Open(path))
	return err
}

// learn takes in what a probe printed. Other lines come from the user's start-up files.
func (e *environment) learn(ctx context.Context, language, output string) error {
	var version, packages []byte
	for line := range strings.Lines(output) {
		fact, ours := strings.CutPrefix(strings.TrimRight(line, "\r\n"), "repro\t")
		switch kind, value, _ := strings.Cut(fact, "\t"); {
		case !ours:
		case kind == "program":
			e.program = value
		case kind == "variable":
			e.variables = append(e.variables, value)
		case kind == "version":
			version = []byte(value)
		case kind == "package":
			packages = append(packages, line...)
		case kind == "modules":
			hash, err := hashModules(ctx, value)
			if err != nil {
				e.volatile = fmt.Sprintf("it always runs, as %s can import from %s: %v", language, value, err)
			}
			packages = append(packages, hash[:]...)
		}
	}
	if version == nil {
		return fmt.Errorf("%s did not answer as %s does", e.program, language)
	}
	e.fingerprint[language+"'s version"] = digest.Of(version)
	e.fingerprint[language+"'s packages"] = digest.Of(packages)
	return context.Cause(ctx)
}
