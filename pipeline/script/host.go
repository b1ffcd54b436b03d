package script

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"path/filepath"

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

	probed map[string]*environment // by what the probe depends on
	hashes fileHashes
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
	for _, name := range copied(s) {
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
	run.told = told(s, values)
	run.keyed, job.Volatile = run.outsideData(h.Context, s, run.told)
	maps.Copy(run.keyed, run.fingerprint)
	job.Environment, job.Software, job.Volatile = run.keyed, run.software, cmp.Or(uncovered(s), job.Volatile, run.volatile)
	run.alwaysRuns = job.Volatile != ""
	job.Run = func(env *stage.Env, _ int32) error { return run.run(env) }
	job.Code, err = h.Module.Identity(packagePath)
	return job, err
}

// declaration puts what the config says of a script into its key, under names that no parameter can have.
func declaration(s manifest.Script) param.Values {
	outputs, _ := json.Marshal(s.Outputs) // strings cannot fail
	values := param.Values{
		param.Key(s.Name + " command"): param.Text(CommandLine(s.Command)),
		param.Key(s.Name + " format"):  param.Text(cmp.Or(s.Format, "arrow")),
		param.Key(s.Name + " outputs"): param.Text(string(outputs)),
	}
	if len(s.Version) > 0 {
		values[param.Key(s.Name+" version")] = param.Text(CommandLine(s.Version))
	}
	return values
}

// uncovered gives the reason why no key can cover a script, or "".
func uncovered(s manifest.Script) string {
	if program := s.Command[0]; interpreterOf(program) == nil && s.Lock == "" && len(s.Version) == 0 {
		return "it always runs, as it declares no lock file or version command for " + filepath.Base(program)
	}
	return ""
}
