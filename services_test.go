//go:build integration && linux

package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestServices needs the servers of ci/services.
func TestServices(t *testing.T) {
	params := journeys("testdata/services")
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		for _, name := range []string{"SLURM_CONF", "REPRO_TEST_S3"} {
			if os.Getenv(name) == "" {
				return fmt.Errorf("%s is not set; run the tests through ci/services/services.sh", name)
			}
			env.Setenv(name, os.Getenv(name))
		}
		env.Setenv("UNIQUE", rand.Text())
		return setup(env)
	}
	testscript.Run(t, params)
}

// TestServicesSharedFolder has two users, who have only a secondary group in common, fill and repair one remote.
// It must run as root.
func TestServicesSharedFolder(t *testing.T) {
	const ann, bob, lab = 61001, 61002, 61000
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	top, err := os.MkdirTemp("", "repro-users-") // the parent of a t.TempDir is private
	check(err)
	defer os.RemoveAll(top)
	program, errProgram := os.ReadFile("/proc/self/exe")
	config, errConfig := os.ReadFile("testdata/quick.toml")
	check(errors.Join(errProgram, errConfig, os.Chmod(top, 0o755)))
	for name, data := range map[string][]byte{"repro": program, "repro.toml": config} {
		check(errors.Join(os.WriteFile(filepath.Join(top, name), data, 0o600), os.Chmod(filepath.Join(top, name), 0o755)))
	}

	for _, umask := range []string{"022", "077"} {
		for _, mode := range []fs.FileMode{0o770, 0o770 | fs.ModeSetgid | fs.ModeSticky} {
			remote := filepath.Join(top, rand.Text())
			check(errors.Join(os.Mkdir(remote, 0o700), os.Chown(remote, 0, lab), os.Chmod(remote, mode)))
			// Each command has a new cache.
			as := func(user uint32, want string, args ...string) {
				t.Helper()
				home := filepath.Join(top, rand.Text())
				check(errors.Join(os.Mkdir(home, 0o700), os.Chown(home, int(user), int(user))))
				script := "umask " + umask + ` && exec ../repro all --config ../repro.toml "$@"`
				cmd := exec.Command("sh", append([]string{"-c", script, "sh"}, args...)...)
				cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "REPRO_REMOTE=" + remote}
				cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: user, Gid: user, Groups: []uint32{lab}}}
				if said, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(said), want) {
					t.Fatalf("umask %s, %v, user %d, %q: %v; want %q in:\n%s", umask, mode, user, args, err, want, said)
				}
			}
			as(ann, "Pushed", "--push")
			objects, _ := filepath.Glob(filepath.Join(remote, "objects/*/[0-9a-f]*"))
			check(os.Truncate(objects[0], 1))
			as(bob, "1 damaged file repaired", "--push")
			as(bob, "Pushed", "--push", "--seeds", "1-2")
			as(ann, ": 0 of", "--seeds", "1-2")

			check(filepath.WalkDir(remote, func(name string, entry fs.DirEntry, err error) error {
				if err == nil && entry.IsDir() {
					err = os.Chmod(name, 0o550)
				}
				return err
			}))
			as(bob, "cannot write to it: permission denied", "--push", "--seeds", "3")
		}
	}
}
