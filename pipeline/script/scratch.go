package script

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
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
	"sync"
	"syscall"

	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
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
	// told has the texts that may name outside data, and data the hashes of what they name.
	told       map[string][]string
	data       digest.Index
	alwaysRuns bool
	// axes has the sweep's columns for each input, if the stage gathers.
	axes map[string][]manifest.Axis
	host *Host
}

func (v *invocation) run(env *stage.Env, seed int32) error {
	temp, err := v.host.tempDir()
	if err != nil {
		return v.censor.error(err)
	}
	folder, err := os.MkdirTemp(temp.path, "")
	if err != nil {
		return v.censor.error(err)
	}
	defer os.RemoveAll(folder)
	f := newFamily(temp.warden, folder)
	defer f.close()
	// Making it costs more than all else that a silent program needs.
	censor := sync.OnceValue(func() censor { return v.censor.withFolder(folder, "[scratch]") })
	if err := v.runIn(folder, f, censor, env, seed); err != nil {
		return censor().error(err)
	}
	return nil
}

func (v *invocation) runIn(folder string, f *family, censor func() censor, env *stage.Env, seed int32) error {
	dir := filepath.Join(folder, "stage")
	if err := v.layOut(dir, env, seed); err != nil {
		return err
	}
	cmd := exec.CommandContext(env.Context, v.program, v.Command[1:]...)
	cmd.Dir, cmd.Env = dir, append(slices.Clone(v.variables), "TMPDIR="+folder, "TEMP="+folder, "TMP="+folder)
	log, err := f.execute(env.Context, cmd, grace)
	if log != "" {
		log = censor().log(log)
	}
	if err != nil {
		hint := "\n(the program sees only the files that the stage lists in `files`, and the variables in `env`)"
		if errors.Is(err, errLeftRunning) {
			hint = ""
		}
		return fmt.Errorf("%s: %w%s%s", CommandLine(v.Command), err, said(log), cmp.Or(v.lineEnds(), hint))
	}
	v.recheckData(env)
	if err := v.collect(dir, env, seed); err != nil {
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

func (v *invocation) layOut(dir string, env *stage.Env, seed int32) error {
	for _, name := range []string{".", inputsDir, outputsDir, figuresDir} {
		if err := os.Mkdir(filepath.Join(dir, name), 0o777); err != nil {
			return err
		}
	}
	params := v.Params
	if v.Per == manifest.PerSeed {
		params = params.With(param.Values{manifest.SeedKey: param.Value(fmt.Sprint(seed))})
	}
	text, err := json.Marshal(params)
	if err := cmp.Or(err, os.WriteFile(filepath.Join(dir, paramsFile), text, 0o666), v.copyFiles(dir)); err != nil {
		return err
	}
	for _, name := range v.Inputs {
		parts, err := v.partsOf(name, env)
		if err == nil {
			err = v.writeInput(filepath.Join(dir, inputsDir, name), parts)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// partsOf gives a stage that gathers the table as the output folder has it: with the varied keys that reach it as
// columns, and once what several points share.
func (v *invocation) partsOf(name string, env *stage.Env) (parts []table.Part, err error) {
	firstPoint := map[string]int{}
	for _, input := range env.Inputs[name] {
		part := table.Part{Load: input.Load}
		if v.Per == manifest.PerSweep {
			at := manifest.At(env.Points[input.Point].Labels, v.axes[name])
			place := fmt.Sprintf("%q", at)
			if first, seen := firstPoint[place]; seen && first != input.Point {
				continue
			}
			firstPoint[place] = input.Point
			if part.Keys, err = manifest.Columns(v.axes[name], at); err != nil {
				return nil, err
			}
		}
		parts = append(parts, part)
	}
	switch {
	case len(parts) > 0:
		return parts, nil
	case len(env.Points) > 0 && env.Points[0].Failure != "":
		return nil, fmt.Errorf("no point of the sweep gave the table %s; the first failure: %s", name, env.Points[0].Failure)
	}
	return nil, fmt.Errorf("this run has no table %s: no parameter asks for it", name)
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

func (v *invocation) writeInput(stem string, parts []table.Part) error {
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
