package script

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/codeid"
	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/stage"
)

// Host is the machine that scripts are prepared on.
type Host struct {
	Context context.Context
	// Module is repro's source: the code that hands a program its inputs and reads its outputs is part of the key.
	Module *codeid.Module
	// Recall, if set, keeps any program from being started. It gives the environment that a stage last ran in, which
	// is then taken to be unchanged.
	Recall func(stageName string) digest.Index

	runtimes map[string]*environment // by stage
}

// prepare snapshots a script's files and fingerprints its environment.
func (h *Host) prepare(s manifest.Script, b pipeline.Binding) (*pipeline.Job, error) {
	job, err := h.bind(s, b)
	if err != nil {
		return nil, fmt.Errorf("stage %s: %w", s.Name, err)
	}
	return job, nil
}

func (h *Host) bind(s manifest.Script, b pipeline.Binding) (*pipeline.Job, error) {
	run := &invocation{Script: s, files: map[string][]byte{}}
	job := &pipeline.Job{Files: digest.Index{}, Params: declaration(s)}
	names := s.Files
	if s.Lock != "" {
		names = append([]string{path.Clean(filepath.ToSlash(s.Lock))}, names...)
	}
	for _, name := range names {
		source := path.Join(s.Dir, name)
		data, err := b.Files.Read(source)
		if err != nil {
			return nil, err
		}
		run.files[name], job.Files[name] = data, b.Files.Hashes()[source]
	}
	values := param.Values{}
	for key, value := range b.Values {
		values[key[len(s.Name)+1:]] = value
	}
	var err error
	if run.files[paramsFile], err = json.Marshal(values); err != nil {
		return nil, err
	}
	if run.environment, err = h.environment(s); err != nil {
		return nil, err
	}
	job.Environment, job.Volatile = run.fingerprint, run.volatile
	job.Run = func(env *stage.Env, _ int32) error { return run.run(env) }
	job.Code, err = h.Module.Identity(packagePath)
	return job, err
}

// declaration puts what the config says of a script into its key, under names that no parameter can have.
func declaration(s manifest.Script) param.Values {
	outputs, _ := json.Marshal(s.Outputs) // strings cannot fail
	return param.Values{
		param.Key(s.Name + " command"): param.Text(CommandLine(s.Command)),
		param.Key(s.Name + " format"):  param.Text(s.Format),
		param.Key(s.Name + " outputs"): param.Text(string(outputs)),
	}
}

// environment is where a program runs.
type environment struct {
	program     string
	variables   []string
	fingerprint digest.Index
	volatile    string
}

// passedOn are the variables that programs need in order to start and to find their packages. What they lead to is in
// the fingerprint; their values are not, so that a project can move.
var passedOn = []string{
	"PATH", "HOME", "USER", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH",
	"SYSTEMROOT", "PATHEXT", "USERPROFILE", "APPDATA", "LOCALAPPDATA",
	"VIRTUAL_ENV", "CONDA_PREFIX", "PYENV_ROOT", "PYENV_VERSION", "R_HOME", "R_LIBS", "R_LIBS_USER", "R_LIBS_SITE",
}

// fixed takes the locale, the clock's zone and Python's hash order out of a result.
func fixed() []string {
	locale := "C.UTF-8"
	if runtime.GOOS == "darwin" {
		locale = "en_US.UTF-8"
	}
	return []string{"LC_ALL=" + locale, "TZ=UTC", "SOURCE_DATE_EPOCH=0", "PYTHONHASHSEED=0", "PYTHONUTF8=1", "MPLBACKEND=Agg"}
}

func (h *Host) environment(s manifest.Script) (*environment, error) {
	if known := h.runtimes[s.Name]; known != nil {
		return known, nil
	}
	e := &environment{program: s.Command[0], variables: fixed(), fingerprint: digest.Index{}}
	declared := digest.Index{"platform": digest.Of([]byte(runtime.GOOS + "/" + runtime.GOARCH))}
	for _, name := range passedOn {
		if value, set := os.LookupEnv(name); set {
			e.variables = append(e.variables, name+"="+value)
		}
	}
	for _, name := range s.Env {
		if value, set := os.LookupEnv(name); set {
			e.variables = append(e.variables, name+"="+value)
			declared["$"+name] = digest.Of([]byte(name + "=" + value))
		}
	}
	if interpreterOf(e.program) == nil && s.Lock == "" && len(s.Version) == 0 {
		e.volatile = "it always runs, as it declares no lock file or version command for " + filepath.Base(e.program)
	}
	if h.Recall != nil {
		maps.Copy(e.fingerprint, h.Recall(s.Name))
		maps.DeleteFunc(e.fingerprint, func(name string, _ digest.Hash) bool { return strings.HasPrefix(name, "$") })
	} else if err := e.probe(h.Context, s); err != nil {
		return nil, err
	}
	maps.Copy(e.fingerprint, declared)
	if h.runtimes == nil {
		h.runtimes = map[string]*environment{}
	}
	h.runtimes[s.Name] = e
	return e, nil
}
