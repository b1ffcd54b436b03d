package script

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"example.org/repro/pipeline/cache"
	"example.org/repro/pipeline/digest"
)

// site is a folder of installed packages, as pip left it an hour ago.
func site(t testing.TB) string {
	dir := t.TempDir()
	hash := digest.Of([]byte("x = 1"))
	files := []string{
		"lab/__init__.py", "x = 1", "lab/norms/words.csv", "cat", "single.py", "", "space/module.py", "",
		"lab-1.0.dist-info/RECORD", fmt.Sprintf("lab/__init__.py,sha256=%s,5\nlab-1.0.dist-info/RECORD,,\n", base64.RawURLEncoding.EncodeToString(hash[:])),
	}
	write(t, dir, files...)
	installed := time.Now().Add(-time.Hour)
	for i := 0; i < len(files); i += 2 {
		if err := os.Chtimes(filepath.Join(dir, files[i]), installed, installed); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func modules(t *testing.T, dir string) digest.Hash {
	t.Helper()
	code, data, err := hashModules(t.Context(), dir, &fileHashes{}, &time.Time{})
	if err != nil {
		t.Fatal(err)
	}
	return digest.Of(append(code[:], data[:]...))
}

func TestWhatCanBeImportedIsHashed(t *testing.T) {
	before := modules(t, site(t))
	for _, c := range []struct {
		name, content string
		matters       bool
	}{
		{"lab/__init__.py", "x = 2", true},
		{"lab/norms/words.csv", "dog", true},
		{"single.py", "x", true},
		{"space/module.py", "x", true},
		{"space/norms.csv", "cat", true},
		{"space/data.v2/norms.csv", "cat", true},
		{"norms.csv", "cat", true},
		{"data/manifest.json", "{}", true},
		{"copied/fast.so", "", true},
		{"hook.pth", "import lab", true},
		{"other-2.0.dist-info/METADATA", "", true},
		{"lab/__init__.py", "x = 1", false},
		{"lab-1.0.dist-info/RECORD", `damaged"`, false},
		{"lab/__pycache__/__init__.pyc", "", false},
		{"lab/.DS_Store", "", false},
		{"results/manifest.json", emptyRun, false},
		{"store/repro-cache-format", "1", false},
		{".git/hooks/hook.py", "", false},
	} {
		dir := site(t)
		if write(t, dir, c.name, c.content); (modules(t, dir) != before) != c.matters {
			t.Errorf("writing %q to %s: a change is %v, want %v", c.content, c.name, !c.matters, c.matters)
		}
	}
}

func TestLinksAreFollowed(t *testing.T) {
	dir, elsewhere := site(t), t.TempDir()
	for name, target := range map[string]string{"linked": elsewhere, "lab/loop": dir, "dangling.py": "nowhere"} {
		if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
			if runtime.GOOS == "windows" { // links need a privilege there
				t.Skip(err)
			}
			t.Fatal(err)
		}
	}
	before := modules(t, dir)
	if write(t, elsewhere, "module.py", ""); modules(t, dir) == before {
		t.Error("a module behind a link goes unnoticed")
	}
}

// Whatever an installer's record says, a later edit is seen.
func FuzzRecord(f *testing.F) {
	f.Add("lab/__init__.py,sha256=AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA,5\n")
	f.Add("lab/__init__.py,sha256=AA,5\n\"")
	f.Add("a,b\n")
	f.Fuzz(func(t *testing.T, record string) {
		dir := site(t)
		write(t, dir, "lab-1.0.dist-info/RECORD", record)
		before, later := modules(t, dir), time.Now().Add(time.Minute)
		write(t, dir, "lab/__init__.py", "x = 2")
		if err := os.Chtimes(filepath.Join(dir, "lab/__init__.py"), later, later); err != nil || modules(t, dir) == before {
			t.Errorf("the edit goes unnoticed: %v", err)
		}
	})
}

func TestARememberedHashGivesWayToAnEditThatKeepsSizeAndTime(t *testing.T) {
	t.Parallel()
	dir, old := t.TempDir(), time.Now().Add(-time.Hour)
	memos, err := cache.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	var found []digest.Hash
	for _, code := range []string{"a = 1", "a = 2"} {
		write(t, dir, "lab.py", code)
		age(t, filepath.Join(dir, "lab.py"), old)
		time.Sleep(clockStep + 100*time.Millisecond)
		for range 2 {
			hash, _, err := hashModules(t.Context(), dir, &fileHashes{memos: memos}, &time.Time{})
			if err != nil {
				t.Fatal(err)
			}
			found = append(found, hash)
		}
	}
	if found[0] != found[1] || found[1] == found[2] || found[2] != found[3] {
		t.Errorf("twice before the edit and twice after it, the hashes are %v", found)
	}
}
