package ci

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"
)

const checkout = ".."

var binaries string

func TestMain(m *testing.M) {
	var err error
	if binaries, err = os.MkdirTemp("", "repro-ci-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binaries)
	if err := os.Chmod(binaries, 0o755); err != nil { // a test runs repro as another user
		panic(err)
	}
	m.Run()
}

// build compiles the module in dir.
func build(dir, name string, env ...string) (string, error) {
	binary := filepath.Join(binaries, name)
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	cmd := exec.Command("go", "build", "-ldflags=-s -w", "-o", binary, ".")
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), env...), os.Stderr
	return binary, cmd.Run()
}

var buildCheckout = sync.OnceValues(func() (string, error) { return build(checkout, "repro") })

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// project is a user's folder with the quick config, and a cache of its own.
type project struct {
	t      *testing.T
	dir    string
	binary string
}

func newProject(t *testing.T) *project {
	binary, err := buildCheckout()
	must(t, err)
	p := &project{t, t.TempDir(), binary}
	quick, err := os.ReadFile(filepath.Join(checkout, "testdata", "quick.toml"))
	must(t, err)
	must(t, os.WriteFile(p.path("repro.toml"), quick, 0o644))
	return p
}

func (p *project) path(names ...string) string {
	return filepath.Join(append([]string{p.dir}, names...)...)
}

// process is a command with its output.
type process struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

func (p *project) command(args ...string) *process {
	proc := &process{Cmd: exec.Command(p.binary, args...)}
	proc.Dir, proc.Stdout, proc.Stderr = p.dir, &proc.stdout, &proc.stderr
	proc.Env = append(os.Environ(), "REPRO_CACHE="+p.path("cache"), "REPRO_REMOTE=")
	return proc
}

// run gives the standard output of a command that must end with a status.
func (p *project) run(status int, args ...string) string {
	p.t.Helper()
	return p.finish(status, p.command(args...))
}

func (p *project) finish(status int, proc *process) string {
	p.t.Helper()
	if err := proc.Run(); proc.ProcessState == nil || proc.ProcessState.ExitCode() != status {
		p.t.Fatalf("%v: %v, want status %d\n%s%s", proc.Args, err, status, &proc.stdout, &proc.stderr)
	}
	return proc.stdout.String()
}

// ran lists the stages that `repro all` runs, each once.
func (p *project) ran(args ...string) []string {
	p.t.Helper()
	var printed struct {
		Stages []struct{ Name, Status string }
	}
	must(p.t, json.Unmarshal([]byte(p.run(0, append([]string{"all", "--json"}, args...)...)), &printed))
	var names []string
	for _, s := range printed.Stages {
		if s.Status == "ran" {
			names = append(names, s.Name)
		}
	}
	return slices.Compact(names)
}
