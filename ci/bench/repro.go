package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"example.org/repro/simkernel/isa"
)

// The paper's schedule, which is the default.
var fullSchedule = schedule{20_000, 15_000}

// A schedule is the epochs of the two phases of training.
type schedule struct{ pretrain, train int }

func (s schedule) dividedBy(n int) schedule { return schedule{s.pretrain / n, s.train / n} }

func (s schedule) flags() []string {
	return []string{set("pretrain.epochs", s.pretrain), set("train.epochs", s.train)}
}

func set[T int | float64 | string](key string, value T) string {
	return fmt.Sprintf("--set=%s=%v", key, value)
}

func seedsFlag(count int) string { return "--seeds=1-" + strconv.Itoa(count) }

// repro is a command in a folder that has its own cache.
func (b *bench) repro(dir string, args ...string) command {
	return command{args: append([]string{filepath.Join(b.scratch, "repro")}, args...), dir: dir, env: []string{"REPRO_CACHE=cache"}}
}

func (c command) with(args ...string) command {
	c.args = slices.Concat(c.args, args)
	return c
}

func (c command) onCores(n int) command {
	c.args = slices.Concat([]string{"taskset", "--cpu-list", fmt.Sprint("0-", n-1)}, c.args)
	return c
}

func (c command) onKernel(kernel isa.Backend) command {
	c.env = append(slices.Clone(c.env), isa.Variable+"="+kernel.String())
	return c
}

// kernels lists the fastest, and AVX2 if there is a faster one, since most x86 laptops have no more.
func kernels() []isa.Backend {
	supported := isa.Supported()
	best := supported[len(supported)-1]
	if best != isa.AVX2 && slices.Contains(supported, isa.AVX2) {
		return []isa.Backend{best, isa.AVX2}
	}
	return []isa.Backend{best}
}

type task struct {
	Name, Network, Status string
	Seconds               float64
}

// An execution is a timed `repro all` or `repro run`.
type execution struct {
	usage
	stages []task
}

func (b *bench) execute(c command) execution {
	u := b.run(c.with("--json"))
	return execution{u, printed[struct{ Stages []task }](b).Stages}
}

// cold executes a command in an empty folder.
func (b *bench) cold(c command) execution {
	c.dir = b.folder()
	e := b.execute(c)
	b.expect(e.ran() == len(e.stages), "only %d of %d tasks ran from an empty cache", e.ran(), len(e.stages))
	return e
}

func (e execution) ran() (count int) {
	for _, s := range e.stages {
		if s.Status == "ran" {
			count++
		}
	}
	return count
}

// share is the CPU time that a run on one core spent in some stages, going by their part of its wall time.
// The network of a stage that has none is "".
func (e execution) share(network string, names ...string) float64 {
	seconds := 0.0
	for _, s := range e.stages {
		if s.Network == network && slices.Contains(names, s.Name) {
			seconds += s.Seconds
		}
	}
	return e.cpu * seconds / e.wall
}

// noOp fills a folder, and gives the timer of a command that then finds all cached.
func (b *bench) noOp(c command) (timer func() usage, stages int) {
	b.run(c)
	again := b.execute(c)
	b.expect(again.ran() == 0, "%d tasks ran a second time", again.ran())
	return func() usage { return b.run(c) }, len(again.stages)
}
