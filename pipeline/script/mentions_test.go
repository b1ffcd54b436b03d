package script

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.org/repro/pipeline/manifest"
)

func setHome(t *testing.T, dir string) {
	t.Setenv("HOME", dir)
	t.Setenv("USERPROFILE", dir)
}

func TestMentions(t *testing.T) {
	home := t.TempDir()
	setHome(t, home)
	write(t, home, "d.csv", "", "my lab/s-01.csv", "", "my lab/s-02.csv", "", "eeg/a.vhdr", "", "eeg/a.eeg", "", "code/run.py", "", "vouched", "")
	const subjects = "my lab/s-01.csv,my lab/s-02.csv"
	for text, want := range map[string]string{
		"§/d.csv": "d.csv", "~/d.csv": "d.csv", "$HOME/d.csv": "d.csv", "${HOME}/d.csv": "d.csv", "~": ".", "~/eeg/": "eeg",
		"--data=~/d.csv": "d.csv", "-I§/eeg": "eeg", "@§/d.csv": "d.csv", `read("§/my lab", sep=",")`: "my lab",
		"cat §/d.csv | wc": "d.csv", "§/none:§/my lab:§/eeg": "eeg,my lab", "a, ~/eeg;~/d.csv": "d.csv,eeg",
		"file://§/my%20lab": "my lab", "file://localhost§/d.csv": "d.csv", "sqlite:///§/d.csv?mode=ro": "d.csv",
		"~/*.csv": "d.csv", "~/my lab/s-0[!3].csv": subjects, "~/my lab/s-{id}.csv": subjects, "~/my lab/s-%02d.csv": subjects,
		"~/my lab/**/*.csv": subjects, "~/my lab/s": subjects,
		"~/eeg/a.vhdr": "eeg/a.eeg,eeg/a.vhdr", "~/code/run.py": "code",
		"https://example.org/d.csv": "network", "--from s3://lab/d": "network",
		"y ~ x + (1 | item)": "", "~x": "", "/b/": "", "/b": "", "a / b": "", "/* c */": "", "/dev/stdout": "", "d.csv": "", "~/none": "",
		"--image=§/vouched": "",
	} {
		text = strings.ReplaceAll(text, "§", filepath.ToSlash(home))
		paths, network := mentions(text, []string{"HOME=" + home}, []string{filepath.ToSlash(home) + "/vouched"})
		for i, path := range paths {
			relative, _ := filepath.Rel(home, path)
			paths[i] = filepath.ToSlash(relative)
		}
		if slices.Sort(paths); network {
			paths = append(paths, "network")
		}
		if got := strings.Join(slices.Compact(paths), ","); got != want {
			t.Errorf("%s names %q, want %q", text, got, want)
		}
	}
}

func TestTooMuchOutsideDataIsNotRead(t *testing.T) {
	dir, s := t.TempDir(), manifest.Script{Dir: t.TempDir(), Command: []string{"tool"}}
	write(t, dir, "large", "")
	if err := os.Truncate(filepath.Join(dir, "large"), maxOutsideBytes+1); err != nil {
		t.Fatal(err)
	}
	_, reason := declaredEnvironment(s, nil).outsideData(t.Context(), s, map[string][]string{"it": {dir}})
	if !strings.Contains(reason, "more than 10000 files or 1.0 GiB") {
		t.Errorf("the reason to run is %q", reason)
	}
}
