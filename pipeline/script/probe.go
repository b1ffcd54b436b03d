package script

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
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
type interpreter struct {
	name, probe string
	// libraries are the variables whose folders the probe covers.
	libraries []string
}

var pythonName = regexp.MustCompile(`^(python|pypy|py)[0-9.]*t?$`)

func interpreterOf(program string) *interpreter {
	name := strings.TrimSuffix(strings.ToLower(filepath.Base(program)), ".exe")
	switch {
	case name == "rscript":
		return &interpreter{"R", rProbe, []string{"R_HOME", "R_LIBS", "R_LIBS_USER", "R_LIBS_SITE", "CONDA_PREFIX"}}
	case pythonName.MatchString(name):
		return &interpreter{"Python", pythonProbe, []string{"PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "VIRTUAL_ENV", "PYENV_ROOT", "CONDA_PREFIX"}}
	}
	return nil
}

// localName gives the name under which this system has a program. On Windows an environment has python but no python3,
// and the folder WindowsApps has both as advertisements for the store.
func localName(program, system string, lookPath func(string) (string, error)) string {
	if system == "windows" && program == "python3" {
		for _, name := range []string{"python", "python3", "py"} {
			if path, err := lookPath(name); err == nil && !strings.Contains(path, `\Microsoft\WindowsApps\`) {
				return name
			}
		}
	}
	return program
}

// maxVersionText is how much of a version command's output a manifest shows.
const maxVersionText = 64 << 10

// probe asks in the project's folder, where a shim such as pyenv's picks the interpreter that the user means.
func (e *environment) probe(ctx context.Context, s manifest.Script) error {
	ctx, cancel := context.WithTimeoutCause(ctx, probeTimeout, fmt.Errorf("no answer within %v", probeTimeout))
	defer cancel()
	dir := filepath.FromSlash(s.Dir)
	if _, err := os.Stat(dir); err != nil { // a run from elsewhere, made again
		dir = "."
	}
	if len(s.Version) > 0 {
		command := append([]string{localName(s.Version[0], runtime.GOOS, exec.LookPath)}, s.Version[1:]...)
		output, err := e.ask(ctx, command, dir, "")
		if err != nil {
			return fmt.Errorf("version: %w", err)
		}
		e.fingerprint["the version command's output"] = digest.Of([]byte(output))
		shown := e.censor.log(output)
		for line := range strings.Lines(shown[:min(len(shown), maxVersionText)]) {
			e.addSoftware(manifest.VersionOutput, line)
		}
	}
	language := interpreterOf(e.program)
	if language == nil {
		return e.hashProgram()
	}
	output, err := e.ask(ctx, []string{e.program, "-"}, dir, language.probe)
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
	info, err := os.Stat(path)
	if err == nil {
		e.fingerprint["the program"], err = e.hashes.of(path, info)
	}
	return err
}

func (e *environment) addSoftware(kind, text string) {
	if text = strings.TrimSpace(strings.ToValidUTF8(text, "")); text != "" {
		e.software = append(e.software, kind+": "+text)
	}
}

// learn takes in what a probe printed. Other lines come from the user's start-up files.
func (e *environment) learn(ctx context.Context, language, output string) error {
	var version, packages, data []byte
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
			e.addSoftware(language, e.censor.text(strings.ReplaceAll(value, "\t", " ")))
		case kind == "software":
			source, name, _ := strings.Cut(value, "\t")
			e.addSoftware(source, name)
		case kind == "package":
			packages = append(packages, line...)
		case kind == "modules":
			modules, beside, err := hashModules(ctx, value, e.hashes, &e.edited)
			if err != nil {
				e.volatile = e.censor.text(fmt.Sprintf("it always runs, as %s can import from %s: %v", language, value, err))
			}
			packages, data = append(packages, modules[:]...), append(data, beside[:]...)
		}
	}
	if version == nil {
		return fmt.Errorf("%s did not answer as %s does", e.program, language)
	}
	e.fingerprint[language+"'s version"] = digest.Of(version)
	e.fingerprint[language+"'s packages"] = digest.Of(packages)
	if data != nil {
		e.fingerprint[looseData] = digest.Of(data)
	}
	return context.Cause(ctx)
}
