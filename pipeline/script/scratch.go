package script

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"

	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/table"
	"example.org/repro/pipeline/tabletext"
)

// What a program finds in its scratch folder, beside its files.
const (
	inputsDir  = "inputs"
	outputsDir = "outputs"
	figuresDir = "figures"
	paramsFile = "params.json"
)

var (
	reserved    = []string{inputsDir, outputsDir, figuresDir, paramsFile}
	packagePath = reflect.TypeFor[Host]().PkgPath()
)

// invocation is a script with the snapshot that its key covers.
type invocation struct {
	manifest.Script
	*environment
	files map[string][]byte
	// told has the texts that may name outside data, and keyed the hashes of that data and of the environment.
	told       map[string][]string
	keyed      digest.Index
	alwaysRuns bool
}

func (v *invocation) run(env *stage.Env) error {
	temp, err := newTempDir()
	if err != nil {
		return v.censor.error(err)
	}
	defer temp.remove()
	censor := v.censor.withFolder(temp.path, "[scratch]")
	return censor.error(v.runIn(temp, censor, env))
}

func (v *invocation) runIn(temp *tempDir, censor censor, env *stage.Env) error {
	dir := filepath.Join(temp.path, "stage")
	if err := v.layOut(dir, env); err != nil {
		return err
	}
	cmd := exec.CommandContext(env.Context, v.program, v.Command[1:]...)
	cmd.Dir, cmd.Env = dir, append(slices.Clone(v.variables), "TMPDIR="+temp.path, "TEMP="+temp.path, "TMP="+temp.path)
	output, err := temp.execute(env.Context, cmd, grace)
	log := censor.log(output)
	if err != nil {
		hint := "\n(the program sees only the files that the stage lists in `files`, and the variables in `env`)"
		if errors.Is(err, errLeftRunning) {
			hint = ""
		}
		return fmt.Errorf("%s: %w%s%s", CommandLine(v.Command), err, said(log), cmp.Or(v.lineEnds(), hint))
	}
	if err := v.checkUnchanged(env); err != nil {
		return err
	}
	if err := v.collect(dir, env); err != nil {
		return fmt.Errorf("%w%s%s", err, said(log), v.lineEnds())
	}
	if strings.TrimSpace(log) != "" {
		env.Files[path.Join(manifest.LogsDir, v.Name, "output.log")] = []byte(log)
		// A note stands in golden sets, so it quotes nothing that could vary.
		env.Note("The program printed messages; its log is in %s/%s/ in the output folder.", manifest.LogsDir, v.Name)
	}
	return nil
}

// lineEnds explains a failure by a script that was saved on Windows, or is empty. Python and R take such files; a shell,
// and the system that reads a #! line, do not.
func (v *invocation) lineEnds() string {
	isShell := slices.Contains([]string{"sh", "bash", "dash", "zsh", "ksh"}, path.Base(v.Command[0]))
	for _, name := range slices.Sorted(maps.Keys(v.files)) {
		place := slices.IndexFunc(v.Command, func(word string) bool { return slashed(word) == name })
		isScript := path.Ext(name) == ".sh" || place == 0 && bytes.HasPrefix(v.files[name], []byte("#!")) || place == 1 && isShell
		if isScript && bytes.Contains(v.files[name], []byte("\r\n")) {
			return "\n(" + name + " has Windows line ends, CRLF, and a shell takes the CR for part of the line; save it with LF, " +
				"and keep git from converting it with `" + name + " eol=lf` in .gitattributes)"
		}
	}
	return ""
}

func (v *invocation) layOut(dir string, env *stage.Env) error {
	for _, name := range []string{inputsDir, outputsDir, figuresDir} {
		if err := os.MkdirAll(filepath.Join(dir, name), 0o777); err != nil {
			return err
		}
	}
	if err := v.copyFiles(dir); err != nil {
		return err
	}
	for _, name := range v.Inputs {
		if len(env.Inputs[name]) == 0 {
			return fmt.Errorf("this run has no table %s: no parameter asks for it", name)
		}
		if err := v.writeInput(filepath.Join(dir, inputsDir, name), env.Inputs[name]); err != nil {
			return err
		}
	}
	return nil
}

func (v *invocation) copyFiles(dir string) error {
	// A child forked meanwhile would inherit the open file, which could then not be executed.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	for name, data := range v.files {
		target := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(target, data, 0o777); err != nil { // a file's mode is not in the key, so all may be run
			return err
		}
	}
	return nil
}

func (v *invocation) writeInput(stem string, inputs []stage.Part) error {
	parts := make([]table.Part, len(inputs))
	for i, input := range inputs {
		parts[i].Load = input.Load
	}
	merge := func(w io.Writer) error { _, err := table.Merge(w, parts); return err }
	if v.Format != "csv" {
		return writeFile(stem+".arrow", merge)
	}
	var merged bytes.Buffer
	if err := merge(&merged); err != nil {
		return err
	}
	t, err := table.Parse(merged.Bytes())
	if err != nil {
		return err
	}
	return writeFile(stem+".csv", func(w io.Writer) error { return tabletext.PlainCSV(w, t) })
}

func writeFile(name string, write func(io.Writer) error) error {
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	return errors.Join(write(buffered), buffered.Flush(), file.Close())
}
