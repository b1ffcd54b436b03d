package main

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize"
)

// Both make 1,003 tasks: repro has 9 for each seed, and the peers 4.
const ownSeeds, peerSeeds = 111, 250

// engine compares CPU times with the fastest peer's.
func engine(b *bench) []row {
	var few, many []project
	for _, t := range b.tools() {
		few = append(few, b.newProject(t, 1))
		if !t.slow || b.full {
			many = append(many, b.newProject(t, peerSeeds))
		}
	}
	quick, err := filepath.Abs(filepath.Join("testdata", "quick.toml"))
	b.check(err)
	thousand := []string{"--config", quick, seedsFlag(ownSeeds)}
	return slices.Concat(
		b.idle(fullSchedule.dividedBy(10).flags(), few, 30),
		b.idle(thousand, many, 10),
		b.perStage(thousand, many),
	)
}

// fastest tries each peer once.
func fastest(peers []project, measure func(project) usage) project {
	times := each(peers, func(p project) float64 { return measure(p).cpu })
	return peers[slices.Index(times, slices.Min(times))]
}

// idle times the commands that run no stage.
func (b *bench) idle(flags []string, peers []project, factor float64) []row {
	dir := b.folder()
	noOp, tasks := b.noOp(b.repro(dir, "all").with(flags...))
	race := func(name string, own func() usage, peer func(project) usage) row {
		best := fastest(peers, peer)
		runs := alternate(quickRounds*b.rounds, own, func() usage { return peer(best) })
		ours, theirs := each(runs[0], cpu), each(runs[1], cpu)
		return row{fmt.Sprintf("%s, %s tasks: speed against the fastest peer", name, humanize.Comma(int64(tasks))),
			theirs.over(ours), ratio, atLeast(factor),
			fmt.Sprintf("%s; %s %s for %s", duration(ours), best.name, duration(theirs), humanize.Comma(int64(peerTasks(best.seeds))))}
	}
	return []row{
		race("No-op", noOp, func(p project) usage { return b.runPeer(p, p.run) }),
		race("`status`", b.timer(b.repro(dir, "status").with(flags...)), func(p project) usage { return b.runPeer(p, p.status) }),
	}
}

// perStage times first runs: the engine alone on the peers' own pipeline, and repro itself on tiny models.
func (b *bench) perStage(flags []string, peers []project) []row {
	best, tasks := fastest(peers, func(p project) usage { return p.first }), peerTasks(peerSeeds)
	runs := alternate(b.rounds,
		func() float64 { return b.newProject(best.tool, peerSeeds).first.cpu / float64(tasks) },
		func() float64 {
			u := b.run(command{args: []string{filepath.Join(b.programs, "trivial"), fmt.Sprintf("1-%d", peerSeeds)}, dir: b.folder()})
			ran := printed[int](b)
			b.expect(ran == tasks, "the engine ran %d stages of %d", ran, tasks)
			return u.cpu / float64(tasks)
		},
		func() float64 {
			e := b.cold(b.repro("", "all").with(flags...))
			return e.cpu / float64(len(e.stages))
		},
	)
	against := func(work string, own sample, goal target) row {
		peer := sample(runs[0])
		return row{work + ": speed against the fastest peer", peer.over(own), ratio, goal, fmt.Sprintf("%s; %s %s", duration(own), best.name, duration(peer))}
	}
	return []row{
		against("A stage that runs, the engine alone", runs[1], atLeast(10)),
		against("A stage that runs, with tiny models and the report", runs[2], target{}),
	}
}
