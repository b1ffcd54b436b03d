package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const pythonSeeds = 200

// pythonStep is the stage in every tool. It logs its own CPU time, and leaves at once so that it uses no more.
const pythonStep = `import json, os, sys, time
seed, name = sys.argv[1:] or (json.load(open("params.json"))["seed"], "outputs/result.csv")
with open(name, "w") as file:
    file.write(f"value\n{seed}\n")
with open("LOG", "a") as log:
    print(time.process_time(), file=log)
os._exit(0)
`

// pythonPipelines has each tool's file. Unlike repro, the peers are not asked to merge the results.
var pythonPipelines = map[string][2]string{
	"repro": {"repro.toml", `models = []
seeds = "1-COUNT"
[[stage]]
name = "step"
per = "seed"
command = ["PYTHON", "step.py"]
files = ["step.py"]
outputs = { result = { key = ["seed"] } }
`},
	"targets": {"_targets.R", `library(targets)
step <- function(code, seed) { name <- paste0(seed, ".csv"); system2("PYTHON", c(code, seed, name)); name }
list(tar_target(code, "step.py", format = "file"), tar_target(seed, 1:COUNT),
  tar_target(result, step(code, seed), pattern = map(seed), format = "file"))
`},
	"Snakemake": {"Snakefile", `rule all:
    input: expand("{seed}.csv", seed=range(1, COUNT + 1))
rule step:
    input: "step.py"
    output: "{seed}.csv"
    shell: "PYTHON {input} {wildcards.seed} {output}"
`},
	"DVC": {"dvc.yaml", `stages:
  step:
    foreach: [SEEDS]
    do:
      cmd: PYTHON step.py ${item} ${item}.csv
      deps: [step.py]
      outs: ["${item}.csv"]
`},
}

// python times a user's stage over many seeds. A tool's own time is that of its whole command less the stage's.
func python(b *bench) []row {
	interpreter := b.installed("python", "python3", "python=3.12")
	own := tool{name: "repro", run: b.repro("", "all", "--quiet", "--jobs=1").args, env: b.repro("").env}
	var peers []project
	for _, t := range b.tools() {
		if !t.slow || b.full {
			peers = append(peers, b.pythonProject(t, interpreter))
		}
	}
	first := func(t tool) func() float64 {
		return func() float64 { return b.pythonProject(t, interpreter).first.cpu / pythonSeeds }
	}
	again := func(p project) usage {
		u := b.run(command{args: p.run, dir: p.dir, env: p.env})
		b.stageTime(p) // no seed may have run again
		return u
	}
	noOp := func(p project) func() float64 { return func() float64 { return again(p).cpu } }
	against := func(work, peer string, runs [][]float64, factor float64) row {
		return row{fmt.Sprintf("%d seeds of a Python stage: %s, speed against the fastest peer", pythonSeeds, work),
			sample(runs[1]).over(runs[0]), ratio, atLeast(factor), fmt.Sprintf("%s; %s %s", duration(runs[0]), peer, duration(runs[1]))}
	}
	running, idling := fastest(peers, func(p project) usage { return p.first }), fastest(peers, again)
	return []row{
		against("own time for a seed", running.name, alternate(b.rounds, first(own), first(running.tool)), 2),
		against("a no-op", idling.name, alternate(quickRounds*b.rounds, noOp(b.pythonProject(own, interpreter)), noOp(idling)), 10),
	}
}

func (b *bench) pythonProject(t tool, interpreter string) project {
	p := project{tool: t, dir: b.folder(), seeds: pythonSeeds}
	var seeds []string
	for seed := range pythonSeeds {
		seeds = append(seeds, strconv.Itoa(seed+1))
	}
	fill := strings.NewReplacer("PYTHON", interpreter, "LOG", filepath.Join(p.dir, "ran.log"),
		"COUNT", strconv.Itoa(pythonSeeds), "SEEDS", strings.Join(seeds, ", "))
	for _, file := range [][2]string{{"step.py", pythonStep}, pythonPipelines[t.name]} {
		b.check(os.WriteFile(filepath.Join(p.dir, file[0]), []byte(fill.Replace(file[1])), 0o666))
	}
	if t.name == "DVC" {
		b.run(command{args: []string{t.run[0], "config", "--global", "core.check_update", "false"}, dir: p.dir, env: t.env})
		b.run(command{args: []string{t.run[0], "init", "--quiet", "--no-scm"}, dir: p.dir, env: t.env})
	}
	p.first = b.run(command{args: p.run, dir: p.dir, env: p.env})
	p.first.cpu -= b.stageTime(p)
	return p
}

// stageTime is the CPU time that the stage has logged. Each seed must have run once by now.
func (b *bench) stageTime(p project) (seconds float64) {
	log, err := os.ReadFile(filepath.Join(p.dir, "ran.log"))
	b.check(err)
	lines := strings.Fields(string(log))
	b.expect(len(lines) == p.seeds, "%s ran %d seeds of %d", p.name, len(lines), p.seeds)
	for _, line := range lines {
		taken, err := strconv.ParseFloat(line, 64)
		b.check(err)
		seconds += taken
	}
	return seconds
}
