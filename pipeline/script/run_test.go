package script

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/stage"
)

func TestPython3OnWindows(t *testing.T) {
	const store = `C:\Users\a\AppData\Local\Microsoft\WindowsApps\python.exe`
	for _, c := range []struct {
		system, want string
		paths        map[string]string
	}{
		{"windows", "python", map[string]string{"python": `C:\venv\python.exe`, "python3": store}},
		{"windows", "py", map[string]string{"python": store, "python3": store, "py": `C:\Windows\py.exe`}},
		{"windows", "python3", map[string]string{"python": store, "python3": store}},
		{"linux", "python3", map[string]string{"python": "/usr/bin/python"}},
	} {
		got := localName("python3", c.system, func(name string) (string, error) {
			if c.paths[name] == "" {
				return "", exec.ErrNotFound
			}
			return c.paths[name], nil
		})
		if got != c.want {
			t.Errorf("%s with %v takes %s, want %s", c.system, c.paths, got, c.want)
		}
	}
}

func TestLargeOutputsAreRefusedUnread(t *testing.T) {
	for _, c := range []struct {
		names string
		size  int64
		want  string
	}{
		{"outputs/t.csv", 1<<30 + 1, "larger than the limit of 1.0 GiB"},
		{"outputs/t.csv", 1 << 20, "no room"},
		{"outputs/t.arrow", 1 << 20, "no room"},
		{"figures/a", 1 << 20, "no room"},
		{"figures/a figures/b figures/c figures/d figures/e", 250 << 20, "figures are more than the limit"},
	} {
		dir, env := t.TempDir(), stage.NewEnv(t.Context())
		write(t, dir, "outputs/t.csv", "n\n1\n", "figures/small", "")
		for name := range strings.FieldsSeq(c.names) {
			write(t, dir, name, "")
			if err := os.Truncate(filepath.Join(dir, name), c.size); err != nil {
				t.Fatal(err)
			}
		}
		env.Reserve = func(bytes int64) error {
			if bytes > 1<<20 {
				return errors.New("no room")
			}
			return nil
		}
		v := &invocation{Script: manifest.Script{Outputs: map[string]manifest.ScriptOutput{"t": {}}}}
		if err := v.collect(dir, env, 0); err == nil || !strings.Contains(err.Error(), c.want) || len(env.Files) > 0 {
			t.Errorf("%s of %d bytes: got %v, want %s", c.names, c.size, err, c.want)
		}
	}
}

func age(t *testing.T, name string, to time.Time) {
	t.Helper()
	if err := os.Chtimes(name, to, to); err != nil {
		t.Fatal(err)
	}
}

func TestAbandonedScratchFoldersAreRemoved(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	t.Setenv("TMP", dir)
	live, err := newTempDir()
	if err != nil {
		t.Fatal(err)
	}
	defer live.remove()
	kept := map[string]bool{filepath.Base(live.path): true, "repro-elsewhere-1": true, tempPrefix() + "old": false}
	for name := range kept {
		write(t, dir, name+"/"+tempLock, "")
		age(t, filepath.Join(dir, name, tempLock), time.Now().Add(-time.Hour))
	}
	removeAbandoned()
	for name, want := range kept {
		if _, err := os.Stat(filepath.Join(dir, name)); (err == nil) != want {
			t.Errorf("%s: kept is %v, want %v", name, !want, want)
		}
	}
}

func TestAFileIsReadOnceUntilItChanges(t *testing.T) {
	dir, old := t.TempDir(), time.Now().Add(-time.Hour)
	name := filepath.Join(dir, "f")
	var hashes fileHashes
	for _, step := range []struct {
		content, want string
		time          time.Time
	}{{"a", "a", old}, {"b", "a", old}, {"c", "c", old.Add(time.Minute)}, {"d", "d", old.Add(2 * time.Hour)}, {"e", "e", old.Add(2 * time.Hour)}} {
		write(t, dir, "f", step.content)
		age(t, name, step.time)
		info, _ := os.Stat(name)
		if hash, err := hashes.of(name, info); err != nil || hash != digest.Of([]byte(step.want)) {
			t.Errorf("after writing %s, the hash is not that of %s: %v", step.content, step.want, err)
		}
	}
}
