package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// peerScript is the path of a file in peers/.
func (b *bench) peerScript(name string) string {
	path, err := filepath.Abs(filepath.Join("ci", "bench", "peers", name))
	b.check(err)
	return path
}

// environment gives the bin folder of a peer, and installs the peer if its folder lacks the program.
func (b *bench) environment(name, program string, packages ...string) string {
	root := b.peers
	if root == "" {
		cache, err := os.UserCacheDir()
		b.check(err)
		root = filepath.Join(cache, "repro-bench")
	}
	dir, err := filepath.Abs(filepath.Join(root, name))
	b.check(err)
	bin := filepath.Join(dir, "bin")
	if _, err := os.Stat(filepath.Join(bin, program)); err != nil && b.err == nil {
		log.Printf("installing %s in %s", strings.Join(packages, " "), dir)
		b.run(command{args: []string{"micromamba", "create", "--yes", "--prefix", dir, "--override-channels", "--channel", "conda-forge"}}.with(packages...))
	}
	return bin
}

// jaxTiming is what the JAX peers print, in CPU seconds without compilation.
type jaxTiming struct {
	Schedule float64 `json:"schedule_s"`
	Map      float64 `json:"map_s"`
}

func (b *bench) jaxPeer(script string) command {
	bin := filepath.Join(b.jax, "bin")
	if b.jax == "" {
		bin = b.environment("jax", "python", "python", "jax=0.10.2")
	}
	return command{args: []string{filepath.Join(bin, "python"), b.peerScript(script), "time"}, cores: 1}
}

// A tool is a peer of the engine, called in the quickest way that we know.
type tool struct {
	name        string
	format      string // as pipelines.py knows it
	run, status []string
	env         []string
	slow        bool // it takes minutes to run 1,000 tasks
}

func (b *bench) tools() []tool {
	snakemake, err := exec.LookPath("snakemake")
	if err != nil {
		b.check(fmt.Errorf("%w; conda-forge lacks it, so use `apt install snakemake` or `pipx install snakemake`", err))
	}
	dvcBin := b.environment("dvc", "dvc", "dvc=3.67.0", "pygtrie=2.5.0")
	dvc, rscript := filepath.Join(dvcBin, "dvc"), filepath.Join(b.environment("targets", "Rscript", "r-targets=1.12.0"), "Rscript")
	inR := func(function string) []string { // callr would start a second R
		return []string{rscript, "-e", "targets::" + function + `(callr_function = NULL, reporter = "silent")`}
	}
	return []tool{
		{name: "targets", format: "tar", run: inR("tar_make"), status: inR("tar_outdated")},
		{name: "Snakemake", format: "smk",
			run: []string{snakemake, "--cores", "1", "--quiet"}, status: []string{snakemake, "--dry-run", "--quiet"},
			env: []string{"XDG_CACHE_HOME=" + b.folder()}},
		// pipelines.py turns off the update check and analytics in the global config, which is a scratch one.
		{name: "DVC", format: "dvc", run: []string{dvc, "repro", "--quiet"}, status: []string{dvc, "status"}, slow: true,
			env: []string{"DVC_NO_ANALYTICS=1", "DVC_GLOBAL_CONFIG_DIR=" + b.folder(), "DVC_SITE_CACHE_DIR=" + b.folder(),
				"PATH=" + dvcBin + string(os.PathListSeparator) + os.Getenv("PATH")}},
	}
}

// A project is a tool's pipeline, after its first run.
type project struct {
	tool
	dir   string
	seeds int
	first usage
}

func peerTasks(seeds int) int { return 3 + 4*seeds }

func (b *bench) newProject(t tool, seeds int) project {
	p := project{tool: t, dir: b.folder(), seeds: seeds}
	b.run(command{args: []string{"python3", b.peerScript("pipelines.py"), t.format, fmt.Sprint(seeds), p.dir}, env: t.env})
	p.first = b.runPeer(p, t.run)
	return p
}

// runPeer also checks that each task has run once by now, and no more.
func (b *bench) runPeer(p project, args []string) usage {
	u := b.run(command{args: args, dir: p.dir, env: p.env})
	ran, err := os.ReadFile(filepath.Join(p.dir, "ran.log"))
	b.check(err)
	count := strings.Count(string(ran), "\n")
	b.expect(count == peerTasks(p.seeds), "%s ran %d stages of %d", p.name, count, peerTasks(p.seeds))
	return u
}
