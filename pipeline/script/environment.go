package script

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/stage"
)

// environment is where a program runs.
type environment struct {
	program     string
	variables   []string
	fingerprint digest.Index
	// volatile is the reason why the fingerprint is incomplete, or empty.
	volatile string
	software []string
	censor   censor
	hashes   *fileHashes
}

// passedOn are the variables that programs need in order to start and to find their packages. What they lead to is in
// the fingerprint; their values are not, so that a project can move.
var passedOn = []string{
	"PATH", "HOME", "USER", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH",
	"SYSTEMROOT", "PATHEXT", "USERPROFILE", "APPDATA", "LOCALAPPDATA",
	"VIRTUAL_ENV", "CONDA_PREFIX", "PYENV_ROOT", "PYENV_VERSION", "R_HOME", "R_LIBS", "R_LIBS_USER", "R_LIBS_SITE",
}

// fixed takes the locale, the clock's zone, the number of cores and Python's hash order out of a result.
func fixed() []string {
	locale := "C.UTF-8"
	if runtime.GOOS == "darwin" {
		locale = "en_US.UTF-8"
	}
	return []string{
		"LC_ALL=" + locale, "TZ=UTC", "SOURCE_DATE_EPOCH=0", "OMP_NUM_THREADS=1",
		"PYTHONHASHSEED=0", "PYTHONUTF8=1", "MPLBACKEND=Agg",
	}
}

// declaredEnvironment has all that can be known without starting a program.
func declaredEnvironment(s manifest.Script, hashes *fileHashes) *environment {
	e := &environment{
		program: localName(s.Command[0], runtime.GOOS, exec.LookPath), variables: fixed(), censor: newCensor(s.Env), hashes: hashes,
		fingerprint: digest.Index{"platform": digest.Of([]byte(runtime.GOOS + "/" + runtime.GOARCH))},
	}
	for _, name := range slices.Concat(passedOn, s.Env) {
		value, set := os.LookupEnv(name)
		if !set {
			continue
		}
		if e.variables = append(e.variables, name+"="+value); slices.Contains(s.Env, name) {
			e.fingerprint["$"+name] = digest.Of([]byte(name + "=" + value))
		}
	}
	return e
}

func (h *Host) environment(s manifest.Script) (*environment, error) {
	question := fmt.Sprintf("%q", [][]string{{s.Dir, s.Command[0]}, s.Env, s.Version})
	if known := h.probed[question]; known != nil {
		return known, nil
	}
	e := declaredEnvironment(s, &h.hashes)
	if h.Recall != nil {
		for name, hash := range h.Recall(s.Name) {
			if _, declared := e.fingerprint[name]; !declared && !strings.HasPrefix(name, "$") && !strings.HasPrefix(name, namedData) {
				e.fingerprint[name] = hash
			}
		}
		return e, nil
	}
	if err := e.probe(h.Context, s); err != nil {
		return nil, e.censor.error(err)
	}
	if h.probed == nil {
		h.probed = map[string]*environment{}
	}
	h.probed[question] = e
	return e, nil
}

// changed names the parts of the key that are no longer as they were. Unlike the stage's files, an environment and
// outside data cannot be copied.
func (v *invocation) changed(ctx context.Context) ([]string, error) {
	now := declaredEnvironment(v.Script, v.hashes)
	if err := now.probe(ctx, v.Script); err != nil {
		return nil, err
	}
	data, _ := v.outsideData(ctx, v.Script, v.told)
	maps.Copy(data, now.fingerprint)
	var names []string
	for _, change := range (&manifest.Action{Environment: data}).Changes(&manifest.Action{Environment: v.keyed}) {
		if !v.alwaysRuns || !strings.HasPrefix(change.Name, namedData) {
			names = append(names, change.Name)
		}
	}
	return names, context.Cause(ctx)
}

// checkUnchanged keeps a result from being stored under the key of an environment that it was not made in.
func (v *invocation) checkUnchanged(env *stage.Env) error {
	names, err := v.changed(env.Context)
	if err != nil {
		return err
	}
	for _, name := range names {
		if name != looseData && !strings.HasPrefix(name, namedData) {
			return fmt.Errorf("%s changed during the run, so the result was not stored; run it again", name)
		}
		env.Unkeyed = true // no error, as the program may well write there itself
		env.Note("The result is not cached, as %s changed during the run.", name)
	}
	return nil
}
