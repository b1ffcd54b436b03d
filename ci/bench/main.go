// Command bench times repro beside its peers, and holds each result against its target.
// Run it from the repository's root; docs/performance.md has the method.
//
//	go run ./ci/bench [flags] [GROUP...]
//
// Exit status: 0 every target is met, 1 one is missed, 2 something could not be measured.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"time"
)

// A group is rows that share their runs.
type group struct {
	name, about string
	measure     func(*bench) []row
}

var groups = []group{
	{"training", "one network against JAX, and pairs and bins against training", training},
	{"sizes", "training on other lexicons and layers", sizes},
	{"artphone", "ARTphone's maps against JAX", artphone},
	{"stimuli", "1,000 stimuli with a full dictionary", stimuli},
	{"engine", "no-op, status and the cost per stage against DVC, Snakemake and targets", engine},
	{"seeds", "the memory of a cold run, and 20 seeds on two cores against one", seeds},
	{"tables", "show, diff, the report and the cache's commands at two sizes", tables},
}

type options struct {
	rounds                 int
	full, write            bool
	peers, jax, dictionary string
}

var errMissed = errors.New("a target is missed")

func main() {
	log.SetFlags(log.Ltime)
	var o options
	flag.IntVar(&o.rounds, "rounds", 3, "time each command `N` times, and the quickest more often")
	flag.BoolVar(&o.full, "full", false, "also what takes long: 20 seeds on the full schedule, and DVC at 1,000 tasks")
	flag.BoolVar(&o.write, "write", false, "rewrite the table in "+pagePath)
	flag.StringVar(&o.peers, "peers", "", "keep the peers in `DIR` (default repro-bench in your cache folder)")
	flag.StringVar(&o.jax, "jax", "", "take JAX from the environment in `DIR`")
	flag.StringVar(&o.dictionary, "dictionary", debianDictionary, "a full pronunciation dictionary, `FILE`")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "Usage: go run ./ci/bench [flags] [GROUP...]\n\nGroups, by default all:")
		for _, g := range groups {
			fmt.Fprintf(os.Stderr, "  %-9s %s\n", g.name, g.about)
		}
		fmt.Fprintln(os.Stderr, "\nFlags:")
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := run(o, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		if errors.Is(err, errMissed) {
			os.Exit(1)
		}
		os.Exit(2)
	}
}

func run(o options, names []string) error {
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	switch _, err := os.Stat(pagePath); {
	case err != nil:
		return fmt.Errorf("run this from the repository's root: %w", err)
	case o.rounds < 1:
		return errors.New("-rounds must be at least 1")
	case o.write && len(names) > 0:
		return errors.New("-write replaces the whole table, so it takes no group")
	}
	rows, err := measure(o, chosen)
	if err != nil {
		return err
	}
	if o.write {
		if err := writePage(o, rows); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(rows, func(r row) bool { return r.verdict() == missed }) {
		return errMissed
	}
	return nil
}

func choose(names []string) ([]group, error) {
	if len(names) == 0 {
		return groups, nil
	}
	var chosen []group
	for _, name := range names {
		i := slices.IndexFunc(groups, func(g group) bool { return g.name == name })
		if i < 0 {
			return nil, fmt.Errorf("no group is called %q; -help lists them, and flags go first", name)
		}
		chosen = append(chosen, groups[i])
	}
	return chosen, nil
}

// measure prints each group's rows as they come. A group that fails does not stop the others.
func measure(o options, chosen []group) (rows []row, err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	scratch, err := os.MkdirTemp("", "repro-bench-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)

	builder := &bench{ctx: ctx, scratch: scratch}
	if builder.run(command{args: []string{"go", "build", "-o", scratch, ".", "./ci/bench/trivial"}}); builder.err != nil {
		return nil, builder.err
	}
	fmt.Println(hardware())
	for _, g := range chosen {
		b := &bench{options: o, ctx: ctx, programs: scratch, scratch: filepath.Join(scratch, g.name)}
		b.check(os.Mkdir(b.scratch, 0o777))
		log.Printf("measuring %s", g.about)
		start := time.Now()
		measured := g.measure(b)
		if b.check(os.RemoveAll(b.scratch)); ctx.Err() != nil {
			return nil, errors.New("interrupted")
		}
		if b.err != nil {
			log.Printf("%s could not be measured", g.name)
			err = errors.Join(err, fmt.Errorf("%s: %w", g.name, b.err))
			continue
		}
		fmt.Printf("\n%s, in %v\n%s", g.name, time.Since(start).Round(time.Second), plain(measured))
		rows = append(rows, measured...)
	}
	return rows, err
}
