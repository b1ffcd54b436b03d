package script

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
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
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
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
	language := interpreterOf(e.program)
	if language == nil {
		return nil
	}
	output, err := execute(ctx, []string{e.program, "-"}, dir, e.variables, language.probe)
	if err != nil {
		return fmt.Errorf("cannot ask %s for its version and packages: %w", language.name, err)
	}
	return e.learn(language.name, output)
}

// learn takes in what a probe printed.
func (e *environment) learn(language, output string) error {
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
		case kind == "source":
			hash, err := hashSources(value)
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
	return nil
}

// hashSources hashes a file, or the modules in a folder that can change without a new version.
func hashSources(root string) (digest.Hash, error) {
	var listing []byte
	visited := 0
	if resolved, err := filepath.EvalSymlinks(root); err == nil {
		root = resolved
	}
	err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		if visited++; visited > 10*MaxFiles {
			return errors.New("it has too many files to watch")
		}
		switch extension := filepath.Ext(name); {
		case err != nil:
			return err
		case entry.IsDir() && name != root && (strings.Contains(entry.Name(), ".") || entry.Name() == "site-packages"):
			return fs.SkipDir // no module's name has a dot
		case entry.IsDir(), name != root && extension != ".py" && extension != ".so" && extension != ".pyd":
			return nil
		}
		data, err := os.ReadFile(name)
		listing = fmt.Appendf(listing, "%q %s\n", strings.TrimPrefix(name, root), digest.Of(data))
		return err
	})
	return digest.Of(listing), err
}
