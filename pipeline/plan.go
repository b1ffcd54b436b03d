package pipeline

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/suggest"
)

// MaxRuns is the limit for a request's points times its seeds.
const MaxRuns = 100_000

// Plan checks every stage's parameters at every point, and expands the request into tasks. It runs nothing.
func Plan(model *Model, request manifest.Request, files *Snapshot) (*Graph, error) {
	points := request.Points
	if len(points) == 0 {
		points = []manifest.Point{{}}
	}
	if runs := len(points) * len(request.Seeds); runs < 1 || runs > MaxRuns {
		return nil, fmt.Errorf("%d points × %d seeds: a run takes from 1 to %d", len(points), len(request.Seeds), MaxRuns)
	}
	nodes, err := model.needed(request.Stages)
	if err != nil {
		return nil, err
	}
	g := &Graph{Model: model, Request: request, Files: files}
	for _, point := range points {
		g.Points = append(g.Points, Point{point, map[*Node][]*Task{}})
	}
	for _, node := range nodes {
		before := len(g.Tasks)
		if err := newExpansion(g, node).expand(); err != nil {
			return nil, err
		}
		if len(g.Tasks) == before && slices.Contains(request.Stages, node.Name) {
			return nil, fmt.Errorf("stage %s has nothing to do with these parameters: %s", node.Name, node.Doc)
		}
	}
	g.Request.Inputs = files.Hashes()
	return g, nil
}

// needed lists the named nodes and those that they need, or all nodes if none is named.
func (m *Model) needed(targets []string) ([]*Node, error) {
	var names []string
	for _, node := range m.Nodes {
		names = append(names, node.Name)
	}
	for _, target := range targets {
		if !slices.Contains(names, target) {
			return nil, suggest.Unknown("stage", target, names)
		}
	}
	wanted := map[*Node]bool{}
	for _, node := range slices.Backward(m.Nodes) {
		if wanted[node] = wanted[node] || len(targets) == 0 || slices.Contains(targets, node.Name); wanted[node] {
			for _, writer := range m.Upstream(node) {
				wanted[writer] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(m.Nodes), func(n *Node) bool { return !wanted[n] }), nil
}

// boundJob is a Job with the parameters that go into its keys. Those that name files are replaced by the files' hashes.
type boundJob struct {
	Job
	params param.Values
}

// expansion makes the tasks of one node.
type expansion struct {
	*Graph
	node     *Node
	seeds    []int32
	networks []Network
	depends  []keySet // by network
	jobs     map[string]*boundJob
	tasks    map[string]*Task
}

func newExpansion(g *Graph, node *Node) *expansion {
	e := &expansion{g, node, g.Request.Seeds[:1], []Network{{}}, nil, map[string]*boundJob{}, map[string]*Task{}}
	if node.PerSeed {
		e.seeds = g.Request.Seeds
	}
	if node.PerNetwork {
		e.networks = g.Model.Networks
	}
	for _, network := range e.networks {
		e.depends = append(e.depends, g.Model.dependsOn(node, network))
	}
	return e
}

func (e *expansion) expand() error {
	for _, point := range e.Points {
		jobs := make([]*boundJob, len(e.networks))
		labels := make([][]stage.Label, len(e.networks))
		for n, network := range e.networks {
			var err error
			if jobs[n], err = e.prepare(point.Point, network); err != nil {
				if len(point.Labels) > 0 {
					err = fmt.Errorf("at %s: %w", Name(point.Labels), err)
				}
				return err
			}
			labels[n] = slices.DeleteFunc(slices.Clone(point.Labels), func(label stage.Label) bool {
				return e.node.Gathers || !affects(point.Point, label, e.depends[n])
			})
		}
		if slices.Contains(jobs, nil) {
			continue
		}
		for s := range e.seeds {
			for n := range e.networks {
				point.Tasks[e.node] = append(point.Tasks[e.node], e.task(point, s, n, jobs[n], labels[n]))
			}
		}
	}
	return nil
}

// prepare gives the node's job at a point, made once for each distinct set of values.
func (e *expansion) prepare(point manifest.Point, network Network) (*boundJob, error) {
	values := param.Values{}
	var signature strings.Builder
	signature.WriteString(network.Name)
	for _, d := range e.node.Params {
		if network.ignores(d.Key) {
			continue
		}
		value, varied := point.Params[d.Key]
		if varied && e.node.Gathers {
			return nil, fmt.Errorf("%s cannot be varied: stage %s runs once for the whole sweep", d.Key, e.node.Name)
		}
		if !varied {
			value = e.Request.Params[d.Key]
		}
		values[d.Key] = value
		signature.WriteString("\n" + string(value))
	}
	if job, known := e.jobs[signature.String()]; known {
		return job, nil
	}
	job, err := e.node.Prepare(Binding{values, e.seeds[0], network.Name, e.Files})
	if err != nil || job == nil {
		return nil, e.nameFile(err, values)
	}
	bound := &boundJob{*job, values.With(job.Params)}
	bound.Files = digest.Index{}
	maps.Copy(bound.Files, job.Files)
	for _, d := range e.node.Params {
		if d.Kind != param.File {
			continue
		}
		delete(bound.params, d.Key)
		if path := values[d.Key].String(); path != "" {
			bound.Files[string(d.Key)] = e.Files.Hashes()[path]
		}
	}
	bound.Run = func(env *stage.Env, seed int32) error { return e.nameFile(job.Run(env, seed), values) }
	e.jobs[signature.String()] = bound
	return bound, nil
}

// task gives the node's task for a seed and network, made once for all points that it serves.
func (e *expansion) task(point Point, s, n int, job *boundJob, labels []stage.Label) *Task {
	t := &Task{ID: e.node.Name, Node: e.node, Network: e.networks[n].Name, job: job}
	var coordinates []stage.Label
	if e.node.PerSeed {
		t.Seed = e.seeds[s]
		coordinates = append(coordinates, stage.Label{Name: "seed", Value: strconv.Itoa(int(t.Seed))})
	}
	if e.node.PerNetwork {
		coordinates = append(coordinates, stage.Label{Name: "network", Value: t.Network})
	}
	if coordinates = append(coordinates, labels...); len(coordinates) > 0 {
		t.ID += "[" + Name(coordinates) + "]"
	}
	if known := e.tasks[t.ID]; known != nil {
		return known
	}
	points := []Point{point}
	if e.node.Gathers {
		points = e.Points
	}
	for _, table := range e.node.Reads {
		input, writer := Input{Table: table}, e.Model.Writer(table)
		for p, point := range points {
			for _, source := range e.matching(writer, point.Tasks[writer], s, n) {
				input.From = append(input.From, Source{source, p})
			}
		}
		t.Inputs = append(t.Inputs, input)
	}
	e.tasks[t.ID], e.Tasks = t, append(e.Tasks, t)
	return t
}

// matching picks those of a writer's tasks that agree with the reader's seed and network, where both have one.
func (e *expansion) matching(writer *Node, tasks []*Task, s, n int) []*Task {
	if len(tasks) == 0 || !writer.PerSeed || !e.node.PerSeed {
		return tasks
	}
	width := len(tasks) / len(e.seeds)
	tasks = tasks[s*width : (s+1)*width]
	if writer.PerNetwork && e.node.PerNetwork {
		return tasks[n : n+1]
	}
	return tasks
}

// nameFile adds the path to a stage's complaint about the contents of a file, which the stage knows only by its key.
func (e *expansion) nameFile(err error, values param.Values) error {
	blamed, ok := errors.AsType[*stage.ParamError](err)
	if !ok {
		return err
	}
	key := param.Key(blamed.Key)
	isFile := slices.ContainsFunc(e.node.Params, func(d param.Decl) bool { return d.Key == key && d.Kind == param.File })
	if path := values[key].String(); isFile && !e.Files.Hashes()[path].IsZero() {
		return &stage.ParamError{Key: blamed.Key, Err: fmt.Errorf("%s: %w", path, blamed.Err)}
	}
	return err
}
