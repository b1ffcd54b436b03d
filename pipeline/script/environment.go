package script

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/stage"
)

// environment is where a program runs.
type environment struct {
	// probedFor is the first of the scripts that share it.
	probedFor   manifest.Script
	program     string
	variables   []string
	fingerprint digest.Index
	// volatile is the reason why the fingerprint is incomplete, or empty.
	volatile string
	software []string
	censor   censor
	hashes   *fileHashes
	// edited is when a module last changed, which gives away an edit that was undone.
	edited time.Time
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
		probedFor: s, program: localName(s.Command[0], runtime.GOOS, exec.LookPath), variables: fixed(), censor: newCensor(s.Env), hashes: hashes,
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
	recalled := h.Recall != nil && !slices.Contains(h.Asked, s.Name)
	if known := h.probed[question]; known != nil && !recalled {
		return known, nil
	}
	h.hashes.memos = h.Memos
	e := declaredEnvironment(s, &h.hashes)
	if recalled {
		for name, hash := range h.Recall(s.Name) {
			if _, declared := e.fingerprint[name]; !declared && !strings.HasPrefix(name, "$") && !strings.HasPrefix(name, namedData) {
				e.fingerprint[name] = hash
			}
		}
		return e, nil
	}
	if err := e.probe(h.Context, s); err != nil && !h.Elsewhere {
		return nil, e.censor.error(err)
	}
	if h.probed == nil {
		h.probed = map[string]*environment{}
	}
	h.probed[question] = e
	return e, nil
}

// differences names the parts of a fingerprint that are no longer as they were.
func differences(before, now digest.Index) (names []string) {
	for _, change := range (&manifest.Action{Environment: now}).Changes(&manifest.Action{Environment: before}) {
		names = append(names, change.Name)
	}
	return names
}

// notCached is no error, as the program may well write to the data itself.
func notCached(name string) string {
	return "The result is not cached, as " + name + " changed during the run."
}

// Recheck keeps a result from being stored under the key of an environment that it was not made in. Unlike the stage's
// files, an environment cannot be copied.
func (e *environment) Recheck(ctx context.Context) (note string, err error) {
	now := declaredEnvironment(e.probedFor, e.hashes)
	if err := now.probe(ctx, e.probedFor); err != nil {
		return "", e.censor.error(err)
	}
	names := differences(e.fingerprint, now.fingerprint)
	if !now.edited.Equal(e.edited) {
		names = append(names, "a module")
	}
	for _, name := range names {
		if name != looseData {
			return "", fmt.Errorf("%s changed during the run, so the result was not stored; run it again", name)
		}
		note = notCached(name)
	}
	return note, nil
}

// recheckData does the same for outside data. That starts no program, so it is done after every task.
func (v *invocation) recheckData(env *stage.Env) {
	if v.alwaysRuns {
		return
	}
	now, _ := v.outsideData(env.Context, v.Script, v.told)
	for _, name := range differences(v.data, now) {
		env.Unkeyed = true
		env.Note("%s", notCached(name))
	}
}
