package script

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"

	"example.org/repro/pipeline"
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
}

func (v *invocation) run(env *stage.Env) error {
	temp, err := os.MkdirTemp("", "repro-"+v.Name+"-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	dir := filepath.Join(temp, "stage")
	if err := v.layOut(dir, env); err != nil {
		return err
	}
	variables := append(slices.Clone(v.variables), "TMPDIR="+temp, "TEMP="+temp, "TMP="+temp)
	output, err := execute(env.Context, append([]string{v.program}, v.Command[1:]...), dir, variables, "")
	if err != nil {
		return fmt.Errorf("%w\n(the program sees only the files that the stage lists in `files`, and the variables in `env`)", err)
	}
	if err := v.checkUnchanged(env.Context, v.Script); err != nil {
		return err
	}
	if err := v.collectTables(filepath.Join(dir, outputsDir), env); err != nil {
		return fmt.Errorf("%w%s", err, said(output))
	}
	return v.collectFigures(filepath.Join(dir, figuresDir), env)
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

// collectTables checks each output and rewrites it in canonical form.
func (v *invocation) collectTables(dir string, env *stage.Env) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		shown, extension := outputsDir+"/"+entry.Name(), path.Ext(entry.Name())
		name := strings.TrimSuffix(entry.Name(), extension)
		output, declared := v.Outputs[name]
		switch {
		case !declared || extension != ".arrow" && extension != ".csv" || !entry.Type().IsRegular():
			return fmt.Errorf("it wrote %s, which is not NAME.arrow or NAME.csv for a declared output; figures go in %s/", shown, figuresDir)
		case env.Tables[name] != nil:
			return fmt.Errorf("it wrote both %s.arrow and %[1]s.csv", name)
		}
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err == nil {
			env.Tables[name], err = canonical(data, extension, output.Key)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", shown, err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(v.Outputs)) {
		if env.Tables[name] == nil {
			return fmt.Errorf("it wrote neither %s/%s.arrow nor %[1]s/%[2]s.csv", outputsDir, name)
		}
	}
	return nil
}

func canonical(data []byte, extension string, key []string) ([]byte, error) {
	if extension == ".arrow" {
		return table.Import(data, key)
	}
	t, err := tabletext.ReadCSV(data, key)
	if err != nil {
		return nil, err
	}
	return t.Encode()
}

func (v *invocation) collectFigures(dir string, env *stage.Env) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir():
			return err
		case !entry.Type().IsRegular():
			return fmt.Errorf("%s/%s is not a plain file", figuresDir, name)
		}
		env.Files[path.Join(figuresDir, v.Name, name)], err = pipeline.ReadFile(filepath.Join(dir, name))
		return err
	})
}
