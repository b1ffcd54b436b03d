package pipeline

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Split deals a graph's tasks out to shards. It depends on the graph alone, so every machine arrives at the same one.
//
// The tasks that bring seeds or points together belong to no shard: they are left to the run that gathers the results.
// So are users' own, unless they run for each seed or such a stage needs them.
type Split struct {
	graph *Graph
	// seeded has a group of cells for each seed, or several if its points have no first stage in common.
	seeded [][]cell
	// unseeded has the cells of the stages that take no seed.
	unseeded []cell
}

// cell is the tasks of one point, for one seed or for none, that no earlier cell has.
type cell []*Task

// NewSplit finds a graph's cells.
func NewSplit(g *Graph) *Split {
	s := &Split{graph: g}
	unseeded, seeded := g.Stages.sharded()
	taken := map[*Task]bool{}
	take := func(tasks []*Task) cell {
		return slices.DeleteFunc(tasks, func(t *Task) bool {
			was := taken[t]
			taken[t] = true
			return was
		})
	}
	for _, point := range g.tasksAt {
		if c := take(point.tasksOf(unseeded, 0, 1)); len(c) > 0 {
			s.unseeded = append(s.unseeded, c)
		}
	}
	groups := map[*Task]int{} // by first task
	for seed := range g.Request.Seeds {
		for _, point := range g.tasksAt {
			tasks := point.tasksOf(seeded, seed, len(g.Request.Seeds))
			if len(tasks) == 0 {
				continue
			}
			group, known := groups[tasks[0]]
			if !known {
				group, groups[tasks[0]], s.seeded = len(s.seeded), len(s.seeded), append(s.seeded, nil)
			}
			if c := take(tasks); len(c) > 0 {
				s.seeded[group] = append(s.seeded[group], c)
			}
		}
	}
	return s
}

// sharded lists the stages whose tasks need no more than one seed and one point.
func (all Stages) sharded() (unseeded, seeded []*Stage) {
	for _, st := range all {
		joins := slices.ContainsFunc(all.Upstream(st), func(writer *Stage) bool {
			return !slices.Contains(unseeded, writer) && (!st.PerSeed || !slices.Contains(seeded, writer))
		})
		switch {
		case st.Gathers || joins:
		case st.PerSeed:
			seeded = append(seeded, st)
		default:
			unseeded = append(unseeded, st)
		}
	}
	needed := withUpstream(slices.Clone(seeded), all.Upstream)
	isOwn := func(st *Stage) bool { return st.Own }
	return slices.DeleteFunc(unseeded, func(st *Stage) bool { return all.Needs(st, isOwn) && !slices.Contains(needed, st) }), seeded
}

// Needs reports whether a stage passes a test, or any that it needs does.
func (all Stages) Needs(s *Stage, test func(*Stage) bool) bool {
	return slices.ContainsFunc(withUpstream([]*Stage{s}, all.Upstream), test)
}

// ShardedOwn names the user's stages that shards run.
func (all Stages) ShardedOwn() (names []string) {
	for _, st := range slices.Concat(all.sharded()) {
		if st.Own {
			names = append(names, st.Name)
		}
	}
	return names
}

// tasksOf lists the stages' tasks for the i-th of n seeds.
func (at tasksByStage) tasksOf(stages []*Stage, i, n int) []*Task {
	var tasks []*Task
	for _, st := range stages {
		tasks = append(tasks, share(at[st], i, n)...)
	}
	return tasks
}

// share is the i-th of n stretches, whose lengths differ by at most one. If some are empty, the first is not.
func share[T any](all []T, i, n int) []T {
	end := func(i int) int { return (i*len(all) + n - 1) / n }
	return all[end(i):end(i+1)]
}

// Natural is the number of shards that suits a cluster: one for each seed, or one for each seed and point if a seed's
// points outnumber the seeds.
func (s *Split) Natural() int {
	groups, cells := len(s.seeded), len(slices.Concat(s.seeded...))
	if cells > groups*groups || len(s.unseeded) > groups {
		return max(cells, len(s.unseeded))
	}
	return max(groups, 1)
}

// Shards gives the tasks of each of n shards, with all that they need, each after those that it reads from.
// While there are seeds enough, each goes whole to one shard. Otherwise their points are dealt out.
func (s *Split) Shards(n int) [][]*Task {
	place := make(map[*Task]int, len(s.graph.Tasks))
	for i, t := range s.graph.Tasks {
		place[t] = i
	}
	shards, seeded := make([][]*Task, n), slices.Concat(s.seeded...)
	for i := range shards {
		cells := share(seeded, i, n)
		if len(s.seeded) >= n {
			cells = slices.Concat(share(s.seeded, i, n)...)
		}
		// The other kind is dealt from the last shard, as the first may already have more than the others.
		shards[i] = withUpstream(slices.Concat(slices.Concat(cells, share(s.unseeded, n-1-i, n))...), (*Task).Upstream)
		slices.SortFunc(shards[i], func(a, b *Task) int { return place[a] - place[b] })
	}
	return shards
}

// Shard gives the tasks of "I/N", the I-th of N shards counted from 1, or of "shared/N", those that several of the N
// need. The empty name stands for the whole graph.
func (g *Graph) Shard(name string) ([]*Task, error) {
	if name == "" {
		return g.Tasks, nil
	}
	which, total, _ := strings.Cut(name, "/")
	i, _ := strconv.Atoi(which)
	n, _ := strconv.Atoi(total)
	if n < 1 || n > MaxRuns || which != "shared" && (i < 1 || i > n) {
		return nil, fmt.Errorf("--shard: expected I/N with I from 1 to N (or shared) and N at most %d, found %q", MaxRuns, name)
	}
	split := NewSplit(g)
	if which == "shared" {
		return split.Shared(split.Shards(n)), nil
	}
	return split.Shards(n)[i-1], nil
}

// Shared lists the tasks that more than one of the shards has.
func (s *Split) Shared(shards [][]*Task) []*Task {
	users := map[*Task]int{}
	for _, t := range slices.Concat(shards...) {
		users[t]++
	}
	return slices.DeleteFunc(slices.Clone(s.graph.Tasks), func(t *Task) bool { return users[t] < 2 })
}
