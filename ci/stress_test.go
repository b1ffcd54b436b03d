//go:build unix

package ci

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/results/folder"
)

// variants are runs that share some stages. Each has its golden bytes.
var variants = []string{"train.rate=0.001", "train.rate=0.002", "artphone.eta=0.1"}

type stress struct {
	*project
	random *rand.Rand
	golden []digest.Index
	// span is about how long a run takes, so that kills land all over one.
	span time.Duration
	// met counts the faults that took effect.
	met map[string]int
}

func TestStress(t *testing.T) {
	t.Parallel()
	s := &stress{project: newProject(t), random: rand.New(rand.NewPCG(2014, 2007)), met: map[string]int{}}
	for v := range variants {
		start := time.Now()
		s.run(0, "all", "--set", variants[v], "--cache", "reference"+strconv.Itoa(v))
		s.span = time.Since(start)
		s.golden = append(s.golden, s.tablesIn("out"))
	}
	faults := []func(){s.kill, s.kill, s.damage, s.fullDisk, s.readOnly, s.crowd}
	for round := range 200 {
		s.forgetSome()
		faults[round%len(faults)]()
		s.checkWhole("out")
		v := s.random.IntN(len(variants))
		if s.run(0, "all", "--set", variants[v]); !maps.Equal(s.tablesIn("out"), s.golden[v]) {
			t.Fatalf("round %d: the next run did not give the golden bytes", round)
		}
	}
	for _, fault := range []string{"killed", "damaged", "full", "read-only"} {
		if s.met[fault] == 0 {
			t.Errorf("no run was ever %s, so that was not tested", fault)
		}
	}
	t.Log(s.met)
	s.run(0, "cache", "verify", "--repair")
	s.run(0, "cache", "verify")
}

// tablesIn hashes the tables of an output folder, which must be those of its manifest.
func (s *stress) tablesIn(dir string) digest.Index {
	view, err := folder.Open(s.path(dir))
	must(s.t, err)
	defer view.Close()
	hashes := digest.Index{}
	objects := slices.Clone(view.Manifest.Files)
	for _, table := range view.Manifest.Tables {
		hashes[table.Name] = table.Hash
		objects = append(objects, manifest.Object{Name: manifest.TablePath(table.Name), Hash: table.Hash})
	}
	for _, object := range objects {
		data, err := fs.ReadFile(view.Files, object.Name)
		if err != nil || digest.Of(data) != object.Hash {
			s.t.Fatalf("%s/%s is not of the run in the manifest (%v)", dir, object.Name, err)
		}
	}
	return hashes
}

func (s *stress) checkWhole(dir string) {
	tables := s.tablesIn(dir)
	if !slices.ContainsFunc(s.golden, func(golden digest.Index) bool { return maps.Equal(golden, tables) }) {
		s.t.Fatalf("%s holds bytes that no run gives", dir)
	}
}

// attempt is a run that may meet a fault.
type attempt struct {
	*process
	variant int
	out     string
}

func (s *stress) attempt(out string) attempt {
	v := s.random.IntN(len(variants))
	return attempt{s.command("all", "--set", variants[v], "--out", out, "--jobs", strconv.Itoa(1+s.random.IntN(4))), v, out}
}

// judge waits for a run, and accepts the golden bytes, a kill, or an error that has one of the given texts.
func (s *stress) judge(a attempt, excuses ...string) (succeeded bool) {
	err := a.Wait()
	said := a.stderr.String()
	switch status := a.ProcessState.ExitCode(); {
	case strings.Contains(said, "goroutine "):
		s.t.Fatalf("a panic:\n%s", said)
	case status == 0 && a.out != "out" && !maps.Equal(s.tablesIn(a.out), s.golden[a.variant]):
		s.t.Fatalf("%v gave wrong bytes", a.Args)
	case status == 0:
		return true
	case a.ProcessState.Sys().(syscall.WaitStatus).Signal() == syscall.SIGKILL:
	case status != 2 || !slices.ContainsFunc(excuses, func(excuse string) bool { return strings.Contains(said, excuse) }):
		s.t.Fatalf("%v: %v\n%s", a.Args, err, said)
	}
	return false
}

func (s *stress) cacheFiles(dirs ...string) []string {
	var files []string
	for _, dir := range dirs {
		for _, pattern := range []string{"???*", "??/*"} {
			matches, err := filepath.Glob(s.path("cache", dir, pattern))
			must(s.t, err)
			files = append(files, matches...)
		}
	}
	return files
}

// forgetSome gives the next run work to do.
func (s *stress) forgetSome() {
	share := s.random.Float64()
	for _, file := range s.cacheFiles("objects", "actions") {
		if s.random.Float64() < share*share {
			must(s.t, os.Remove(file))
		}
	}
}

func (s *stress) kill() {
	a := s.attempt("out")
	must(s.t, a.Start())
	time.Sleep(time.Duration(s.random.Int64N(int64(s.span))))
	_ = a.Process.Kill() // it may be done already
	if s.judge(a) {
		s.span = s.span * 9 / 10
	} else {
		s.span = s.span * 21 / 20
		s.met["killed"]++
	}
}

func (s *stress) damage() {
	for _, file := range s.cacheFiles("objects", "actions", "runs", "folders", "memos") {
		info, err := os.Stat(file)
		must(s.t, err)
		if s.random.IntN(5) > 0 || info.Size() == 0 {
			continue
		}
		data, err := os.ReadFile(file)
		must(s.t, err)
		if at := s.random.IntN(len(data)); s.random.IntN(2) == 0 {
			data = data[:at]
		} else {
			data[at] ^= 1 << s.random.IntN(8)
		}
		must(s.t, os.WriteFile(file, data, 0o644))
		must(s.t, os.Chtimes(file, info.ModTime(), info.ModTime()))
	}
	must(s.t, os.RemoveAll(s.path("fresh")))
	a := s.attempt("fresh")
	must(s.t, a.Start())
	if s.judge(a); strings.Contains(a.stderr.String(), "is damaged") {
		s.met["damaged"]++
	}
}

// fullDisk makes writes fail part of the way through a file, by a limit on its size. TestRealDisk fills a real one.
func (s *stress) fullDisk() {
	a := s.attempt("out")
	a.Path, a.Args = "/bin/sh", append([]string{"sh", "-c", fmt.Sprintf(`ulimit -f %d; exec "$@"`, s.random.IntN(1<<s.random.IntN(10))), "sh"}, a.Args...)
	must(s.t, a.Start())
	if !s.judge(a, "file too large") {
		s.met["full"]++
	}
}

func (s *stress) readOnly() {
	must(s.t, os.RemoveAll(s.path("open")))
	must(s.t, os.Mkdir(s.path("open"), 0o777))
	must(s.t, os.Chmod(s.path("open"), 0o777))
	a := s.attempt("open")
	if os.Geteuid() == 0 { // whom no mode stops
		const nobody = 65534
		must(s.t, os.Chmod(filepath.Dir(s.dir), 0o755))
		a.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	setMode := func(mode fs.FileMode) {
		must(s.t, filepath.WalkDir(s.path("cache"), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				err = os.Chmod(path, mode)
			}
			return err
		}))
	}
	setMode(0o555)
	defer setMode(0o755)
	must(s.t, a.Start())
	if !s.judge(a, "cannot write to the cache") {
		s.met["read-only"]++
	}
}

// crowd starts up to 8 runs, some into one output folder, with gc beside them. Only a gc without grace may fail one.
func (s *stress) crowd() {
	attempts := make([]attempt, 2+s.random.IntN(7))
	for i := range attempts {
		attempts[i] = s.attempt([]string{"out", "out" + strconv.Itoa(i)}[s.random.IntN(2)])
		must(s.t, attempts[i].Start())
	}
	grace, excuses := "1h", []string{}
	if s.random.IntN(2) == 0 {
		grace, excuses = "0", []string{"keeps losing"}
	}
	for range 3 {
		s.run(0, "cache", "gc", "--max-size", "0", "--grace", grace)
	}
	for _, a := range attempts {
		s.judge(a, excuses...)
	}
}
