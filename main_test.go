package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"example.org/repro/cli"
	"example.org/repro/pipeline/cache"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/stages/toytest"
	"example.org/repro/study"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"repro": main, "toy": toy, "analyse": analyse})
}

func toy() { os.Exit(cli.Main(os.Args, study.Program{Sources: sources, Models: toytest.Models()})) }

func TestJourneys(t *testing.T) { testscript.Run(t, journeys("testdata/script")) }

// TestEngine runs the journeys that list exactly which tasks run. They use toy models, and only their own config.
func TestEngine(t *testing.T) {
	params := journeys("testdata/engine")
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("REPRO_CACHE", filepath.Join(env.WorkDir, "cache"))
		return nil
	}
	testscript.Run(t, params)
}

// journeys start in a folder whose repro.toml is testdata/quick.toml followed by the script's own, and with an empty
// cache in $WORK/cache.
func journeys(dir string) testscript.Params {
	return testscript.Params{
		Dir: dir, RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			checkout, err := os.Getwd()
			if err != nil {
				return err
			}
			env.Setenv("CHECKOUT", checkout)
			env.Setenv("REPRO_CACHE", filepath.Join(env.WorkDir, "cache"))
			quick, err := os.ReadFile("testdata/quick.toml")
			if err != nil {
				return err
			}
			config := filepath.Join(env.WorkDir, "repro.toml")
			own, _ := os.ReadFile(config)
			return os.WriteFile(config, append(quick, own...), 0o666)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":           cmdExits,
			"unread":          cmdUnread,
			"stages":          cmdStages,
			"damage":          cmdDamage,
			"damage-artifact": cmdDamageArtifact,
			"replace":         cmdReplace,
			"run-id":          cmdRunID,
			"listing":         cmdListing,
		},
	}
}

// exits STATUS PROGRAM ARG... is exec for one exit status.
func cmdExits(ts *testscript.TestScript, _ bool, args []string) {
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// unread PROGRAM ARG... runs a program whose standard output is a pipe that its reader has closed, as head does.
func cmdUnread(ts *testscript.TestScript, _ bool, args []string) {
	reader, writer, err := os.Pipe()
	ts.Check(errors.Join(err, reader.Close()))
	defer writer.Close()
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Stdout = ts.MkAbs("."), writer
	cmd.Env = append(os.Environ(), "REPRO_CACHE="+ts.Getenv("REPRO_CACHE"), "TMPDIR="+ts.Getenv("TMPDIR"))
	if _, ended := errors.AsType[*exec.ExitError](cmd.Run()); !ended {
		ts.Fatalf("it did not fail to write")
	}
}

// stages STATUS NAME[*N]... says exactly which stages have a status in the JSON just printed, and how many tasks.
func cmdStages(ts *testscript.TestScript, _ bool, args []string) {
	var printed struct {
		Stages []struct{ Name, Status string }
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &printed))
	if len(printed.Stages) == 0 {
		ts.Fatalf("no stages were printed")
	}
	got, want := map[string]int{}, map[string]int{}
	for _, s := range printed.Stages {
		if s.Status == args[0] {
			got[s.Name]++
		}
	}
	for _, arg := range args[1:] {
		name, times, counted := strings.Cut(arg, "*")
		if want[name] = max(got[name], 1); counted {
			want[name], _ = strconv.Atoi(times)
		}
	}
	if !maps.Equal(got, want) {
		ts.Fatalf("%s: %v, want %v", args[0], got, want)
	}
}

// damage FILE [truncate|remove] flips a bit by default, and keeps the file's time.
func cmdDamage(ts *testscript.TestScript, _ bool, args []string) {
	path := ts.MkAbs(args[0])
	info, err := os.Stat(path)
	ts.Check(err)
	data := []byte(ts.ReadFile(path))
	switch {
	case slices.Contains(args, "remove"):
		ts.Check(os.Remove(path))
		return
	case slices.Contains(args, "truncate"):
		data = data[:len(data)/2]
	case filepath.Ext(path) == ".zip": // its middle may be a field that nothing reads
		archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
		ts.Check(err)
		start, err := archive.File[len(archive.File)/2].DataOffset()
		ts.Check(err)
		data[start+8] ^= 1
	default:
		data[len(data)/2] ^= 1
	}
	ts.Check(os.WriteFile(path, data, 0o666))
	ts.Check(os.Chtimes(path, info.ModTime(), info.ModTime()))
}

func lastManifest(ts *testscript.TestScript) *manifest.Manifest {
	m, err := manifest.Decode([]byte(ts.ReadFile("out/manifest.json")))
	ts.Check(err)
	return m
}

// damage-artifact TABLE [record] [truncate|remove] damages the first part of a table in the cache, or its record.
func cmdDamageArtifact(ts *testscript.TestScript, _ bool, args []string) {
	for _, task := range lastManifest(ts).Tasks {
		if object, wrote := task.Table(args[0]); wrote {
			name := cache.ObjectPath(object.Hash)
			if slices.Contains(args, "record") {
				name = cache.RecordPath(task.Key)
			}
			cmdDamage(ts, false, append([]string{filepath.Join(ts.Getenv("REPRO_CACHE"), name)}, args[1:]...))
			return
		}
	}
	ts.Fatalf("the last run has no table %s", args[0])
}

// replace FILE OLD NEW edits a file. \n is a line break.
func cmdReplace(ts *testscript.TestScript, _ bool, args []string) {
	unescape := strings.NewReplacer(`\n`, "\n", `\r`, "\r").Replace
	text, old := ts.ReadFile(args[0]), unescape(args[1])
	if !strings.Contains(text, old) {
		ts.Fatalf("%s does not contain %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, old, unescape(args[2]))), 0o666))
}

// run-id VARIABLE notes the id of the last run.
func cmdRunID(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], lastManifest(ts).ID)
}

// listing DIR prints each file below a folder with its size and time.
func cmdListing(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(fs.WalkDir(os.DirFS(ts.MkAbs(args[0])), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			_, err = fmt.Fprintln(ts.Stdout(), cache.StampOf(ts.MkAbs(args[0]), name))
		}
		return err
	}))
}
