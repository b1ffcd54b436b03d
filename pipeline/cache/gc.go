package cache

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.org/repro/pipeline/manifest"
)

// Policy says how far to clean. A negative limit is no limit.
type Policy struct {
	MaxBytes int64
	MaxAge   time.Duration
	// Grace spares whatever was used this recently, and with it the runs in progress.
	Grace  time.Duration
	DryRun bool
}

// abandoned is the age at which a temporary file is taken to be a killed process's, however short the grace.
const abandoned = time.Hour

// Collect expires runs and action records, the least recently used first, until the limits are met, and removes the
// objects that nothing refers to. It always keeps the latest run of each output folder that still exists.
func (c *Cache) Collect(policy Policy) (removed, kept Usage, err error) {
	inv, err := c.inventory()
	if err != nil {
		return removed, kept, err
	}
	g := &collector{now: c.Now(), policy: policy, bytes: inv.usage().Bytes(), nodes: map[string]*node{}}
	for _, f := range slices.Concat(inv.runs, inv.records, inv.objects, inv.folders, inv.memos, inv.temps) {
		g.nodes[f.name] = &node{file: f}
	}
	g.link(c, inv)
	g.expire(inv)

	split := func(files []file) (gone, left []file) {
		for _, f := range files {
			if !g.nodes[f.name].expired {
				left = append(left, f)
				continue
			}
			gone = append(gone, f)
			if !policy.DryRun {
				err = errors.Join(err, c.remove(f))
			}
		}
		return gone, left
	}
	var gone, left inventory // what refers goes before what it refers to
	gone.folders, left.folders = split(inv.folders)
	gone.runs, left.runs = split(inv.runs)
	gone.records, left.records = split(inv.records)
	gone.objects, left.objects = split(inv.objects)
	gone.memos, left.memos = split(inv.memos)
	gone.temps, left.temps = split(inv.temps)
	return gone.usage(), left.usage(), err
}

// node is a file in the graph of references: output folder → run → records → objects.
type node struct {
	file
	needs     []*node
	referrers int
	// garbage goes as soon as nothing refers to it and its grace is over, whatever the limits.
	garbage bool
	expired bool
}

type collector struct {
	now    time.Time
	policy Policy
	bytes  int64
	nodes  map[string]*node
}

func (g *collector) refer(from file, to string) {
	if target := g.nodes[to]; target != nil {
		g.nodes[from.name].needs = append(g.nodes[from.name].needs, target)
		target.referrers++
	}
}

func (g *collector) referToOutputs(from file, outputs manifest.Outputs) {
	for _, object := range outputs.Objects() {
		g.refer(from, ObjectPath(object.Hash))
	}
}

func (g *collector) link(c *Cache, inv inventory) {
	for _, f := range slices.Concat(inv.objects, inv.memos) {
		g.nodes[f.name].garbage = true
	}
	for _, f := range inv.temps {
		g.nodes[f.name].garbage = g.now.Sub(f.used) > abandoned
	}
	for _, f := range inv.folders {
		folder, err := c.readFolder(f.name)
		if err == nil {
			_, err = os.Stat(filepath.Join(folder.Path, manifest.FileName))
		}
		// A colleague's folder that we may not look into still counts.
		if g.nodes[f.name].garbage = errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrDamaged); !g.nodes[f.name].garbage {
			g.refer(f, runPath(folder.Run))
		}
	}
	for _, f := range inv.runs {
		m, err := c.Run(f.base())
		if err != nil {
			g.nodes[f.name].garbage = errors.Is(err, ErrDamaged)
			continue
		}
		for _, task := range m.Tasks {
			g.refer(f, RecordPath(task.Key))
			g.referToOutputs(f, task.Outputs)
		}
		for _, hash := range m.Request.Inputs {
			g.refer(f, ObjectPath(hash))
		}
	}
	for _, f := range inv.records {
		outputs, err := c.Lookup(f.hash())
		g.nodes[f.name].garbage = errors.Is(err, ErrDamaged)
		g.referToOutputs(f, outputs)
	}
}

func (g *collector) expire(inv inventory) {
	for _, n := range g.nodes {
		if n.garbage {
			g.release(n)
		}
	}
	candidates := slices.Concat(inv.runs, inv.records)
	slices.SortStableFunc(candidates, func(a, b file) int { return a.used.Compare(b.used) })
	for _, f := range candidates {
		tooOld := g.policy.MaxAge >= 0 && g.now.Sub(f.used) >= g.policy.MaxAge
		if tooOld || g.policy.MaxBytes >= 0 && g.bytes > g.policy.MaxBytes {
			g.nodes[f.name].garbage = true
			g.release(g.nodes[f.name])
		}
	}
}

// release expires n if nothing holds it, and then the garbage that only n held.
func (g *collector) release(n *node) {
	if n.expired || n.referrers > 0 || g.now.Sub(n.used) < g.policy.Grace {
		return
	}
	n.expired = true
	g.bytes -= n.size
	for _, needed := range n.needs {
		if needed.referrers--; needed.garbage {
			g.release(needed)
		}
	}
}
