package pipeline

import (
	"strings"

	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/stage"
)

// Graph is a planned run.
type Graph struct {
	Model   *Model
	Request manifest.Request
	Files   *Snapshot
	// Points has the request's points, or one without labels.
	Points []Point
	// Tasks come after those that they read from.
	Tasks []*Task
}

// Point is one setting of the parameters, with its tasks. Points share the tasks that their settings do not affect.
type Point struct {
	manifest.Point
	// Tasks has each node's tasks, by seed and then network.
	Tasks map[*Node][]*Task
}

// Task is a stage instance.
type Task struct {
	ID   string
	Node *Node
	// Seed and Network apply if the node is per seed, or per network.
	Seed    int32
	Network string
	Inputs  []Input

	job *boundJob
}

// Input is a table that a task reads, and the tasks that write its parts.
type Input struct {
	Table string
	From  []Source
}

// Source is a task that writes a part. Point indexes Graph.Points for a reader that gathers.
type Source struct {
	Task  *Task
	Point int
}

// Upstream lists the tasks that t reads from, each once.
func (t *Task) Upstream() []*Task {
	var tasks []*Task
	seen := map[*Task]bool{}
	for _, input := range t.Inputs {
		for _, source := range input.From {
			if !seen[source.Task] {
				seen[source.Task], tasks = true, append(tasks, source.Task)
			}
		}
	}
	return tasks
}

// Name spells labels as in a task's ID: "seed=1,network=alpha".
func Name(labels []stage.Label) string {
	words := make([]string, len(labels))
	for i, label := range labels {
		words[i] = label.Name + "=" + label.Value
	}
	return strings.Join(words, ",")
}

// keySet is the parameters that a task depends on, itself or through its inputs.
type keySet map[param.Key]bool

// affects reports whether one of a point's labels stands for a change to any of the keys. A label is named after the
// key that it varies, or else stands for all of the point's changes.
func affects(point manifest.Point, label stage.Label, keys keySet) bool {
	if _, varied := point.Params[param.Key(label.Name)]; varied {
		return keys[param.Key(label.Name)]
	}
	for key := range point.Params {
		if keys[key] {
			return true
		}
	}
	return false
}

func (n Network) ignores(key param.Key) bool {
	return n.Ignores != "" && strings.HasPrefix(string(key), n.Ignores)
}

// dependsOn finds the parameters that reach a node's tasks for a network. The zero Network stands for all of them.
func (m *Model) dependsOn(node *Node, network Network) keySet {
	keys, visited := keySet{}, map[*Node]bool{}
	var visit func(*Node)
	visit = func(n *Node) {
		if visited[n] {
			return
		}
		visited[n] = true
		for _, d := range n.Params {
			if !n.PerNetwork || !network.ignores(d.Key) {
				keys[d.Key] = true
			}
		}
		for _, writer := range m.Upstream(n) {
			visit(writer)
		}
	}
	visit(node)
	return keys
}
