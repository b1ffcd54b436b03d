package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// A seed has 88,200 rows of serp.
const fewSeeds, manySeeds = 12, 120

// withPDF keeps the default report out of the cache.
const withPDF = "--set=report.formats=svg,pdf"

// A store is a folder with two runs of the same seeds, old and out, and their cache. The networks are untrained,
// which leaves the tables their full size.
type store struct {
	*bench
	dir   string
	flags []string // of the run in out
}

func (b *bench) newStore(seeds int) store {
	dir, common := b.folder(), append(schedule{}.flags(), seedsFlag(seeds))
	b.run(b.repro(dir, "all", set("pairs.primes", 1), "--out=old").with(common...))
	s := store{b, dir, append(common, set("pairs.primes", 2))}
	b.run(b.repro(dir, "all").with(s.flags...).with(withPDF))
	return s
}

func (s store) command(args ...string) usage { return s.run(s.repro(s.dir, args...)) }

func (s store) diff() usage {
	c := s.repro(s.dir, "diff", "old", "out")
	c.status = 1
	return s.run(c)
}

// serpBytes is the size of the two tables that diff is timed on.
func (s store) serpBytes() (size float64) {
	for _, run := range []string{"old", "out"} {
		info, err := os.Stat(filepath.Join(s.dir, run, "tables", "serp.arrow"))
		if s.check(err); err == nil {
			size += float64(info.Size())
		}
	}
	return size
}

// copy is a store with only a copy of the cache, which a command may spoil.
func (s store) copy() store {
	copied := store{s.bench, s.folder(), s.flags}
	s.check(os.CopyFS(filepath.Join(copied.dir, "cache"), os.DirFS(filepath.Join(s.dir, "cache"))))
	return copied
}

// report reruns that stage alone, and writes the output folder.
func (s store) report() usage {
	s = s.copy()
	defer os.RemoveAll(s.dir)
	e := s.execute(s.repro(s.dir, "all").with(s.flags...))
	s.expect(e.ran() == 1, "%d tasks ran, not only the report", e.ran())
	return e.usage
}

func (s store) push() usage {
	remote := s.folder()
	defer os.RemoveAll(remote)
	return s.command("cache", "push", "--remote", remote)
}

func (s store) pull() usage {
	remote, empty := s.folder(), s.folder()
	defer os.RemoveAll(remote)
	defer os.RemoveAll(empty)
	s.command("cache", "push", "--remote", remote)
	return s.run(s.repro(empty, "cache", "pull", "--remote", remote, withPDF).with(s.flags...))
}

// gc expires both runs. It spares those of output folders, so these are moved out of its sight.
func (s store) gc() usage {
	copied, hidden := s.copy(), s.dir+"-hidden"
	defer os.RemoveAll(copied.dir)
	s.check(os.Rename(s.dir, hidden))
	u := copied.command("cache", "gc", "--max-size=0", "--grace=0s", "--json")
	s.check(os.Rename(hidden, s.dir))
	kept := printed[struct {
		Kept struct{ Objects struct{ Files int } }
	}](s.bench).Kept.Objects.Files
	s.expect(kept == 0, "gc kept %d objects", kept)
	return u
}

// tables holds each command against itself at a tenth of the size.
func tables(b *bench) (rows []row) {
	small, large := b.newStore(fewSeeds), b.newStore(manySeeds)
	grow := func(name string, measure func(store) usage) (onLarge []usage) {
		runs := alternate(b.rounds, func() usage { return measure(small) }, func() usage { return measure(large) })
		describe := func(u []usage) string {
			return duration(each(u, cpu)) + ", " + megabytes.show(each(u, memory).median())
		}
		rows = append(rows, row{fmt.Sprintf("%s: time for %d seeds against %d", name, manySeeds, fewSeeds),
			each(runs[1], cpu).over(each(runs[0], cpu)), ratio, linear, describe(runs[1]) + "; " + describe(runs[0])})
		return runs[1]
	}
	grow("`show serp`", func(s store) usage { return s.command("show", "serp") })
	grow("`show serp` as CSV", func(s store) usage { return s.command("show", "serp", "--format=csv") })
	diffs := grow("`diff`", store.diff)
	grow("The report", store.report)
	grow("`cache verify`", func(s store) usage { return s.command("cache", "verify") })
	grow("`cache push`", store.push)
	grow("`cache pull`", store.pull)
	grow("`cache gc`", store.gc)
	return append(rows,
		row{"`diff` of 10.6 million rows: wall time", each(diffs, wall), seconds, atMost(3), "with the runs' other tables"},
		row{"`diff` of 10.6 million rows: memory against the two files", each(diffs, memory).times(1 / large.serpBytes()), ratio, atMost(3),
			"files of " + megabytes.show(large.serpBytes()) + " together"},
	)
}
