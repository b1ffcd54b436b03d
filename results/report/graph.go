package report

import (
	"cmp"
	"slices"
	"strconv"

	"example.org/repro/results/figure"
	"example.org/repro/results/page"
)

// graph has, for each stage, the indexes of the stages that it reads from.
type graph [][]int

func newGraph(stages []Stage) graph {
	g := make(graph, len(stages))
	for i, reader := range stages {
		for j, writer := range stages {
			if i != j && slices.Contains(reader.Reads, writer.Name) {
				g[i] = append(g[i], j)
			}
		}
	}
	return g
}

// direct drops each edge that a longer path implies.
func (g graph) direct() graph {
	direct := make(graph, len(g))
	for i, writers := range g {
		implied := make([]bool, len(g))
		var mark func(int)
		mark = func(reader int) {
			for _, writer := range g[reader] {
				if !implied[writer] {
					implied[writer] = true
					mark(writer)
				}
			}
		}
		for _, writer := range writers {
			mark(writer)
		}
		direct[i] = slices.DeleteFunc(slices.Clone(writers), func(writer int) bool { return implied[writer] })
	}
	return direct
}

// columns puts each stage right of what it reads, and then as near to its readers as it can be.
func (g graph) columns() []int {
	column := make([]int, len(g))
	for range g {
		for i, writers := range g {
			for _, writer := range writers {
				column[i] = max(column[i], column[writer]+1)
			}
		}
	}
	for range g {
		latest := map[int]int{}
		for i, writers := range g {
			for _, writer := range writers {
				if limit, known := latest[writer]; !known || column[i]-1 < limit {
					latest[writer] = column[i] - 1
				}
			}
		}
		for i, limit := range latest {
			column[i] = limit
		}
	}
	return column
}

// rows fills each column from the top, with the end of the longest chain first. A stage goes no higher than what it
// reads, so that an arrow that skips columns has a row to itself.
func (g graph) rows(column []int) []int {
	order := make([]int, len(g))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(column[a], column[b]) })
	row, depth := make([]int, len(g)), make([]int, len(g))
	for _, i := range order {
		for _, writer := range g[i] {
			depth[i] = max(depth[i], depth[writer]+1)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(column[a], column[b]), cmp.Compare(depth[b], depth[a]))
	})
	taken := map[[2]int]bool{}
	for _, i := range order {
		first := column[i]
		if len(g[i]) > 0 {
			highest := slices.MinFunc(g[i], func(a, b int) int { return cmp.Compare(row[a], row[b]) })
			row[i], first = row[highest], column[highest]+1
		}
		blocked := func() bool {
			for c := first; c <= column[i]; c++ {
				if taken[[2]int{c, row[i]}] {
					return true
				}
			}
			return false
		}
		for blocked() {
			row[i]++
		}
		for c := first; c <= column[i]; c++ {
			taken[[2]int{c, row[i]}] = true
		}
	}
	return row
}

// Writers names the stages of the run that a stage reads from.
func (v view) Writers(reader Stage) []string {
	var names []string
	for _, writer := range v.Stages {
		if slices.Contains(reader.Reads, writer.Name) {
			names = append(names, writer.Name)
		}
	}
	return names
}

// Graph draws the stages of the run.
func (v view) Graph() page.Figure {
	instances := map[string]int{}
	for _, instance := range v.Manifest.Instances {
		instances[instance.Action.Stage]++
	}
	g := newGraph(v.Stages).direct()
	column := g.columns()
	row := g.rows(column)
	diagram := &figure.Diagram{}
	for i, s := range v.Stages {
		box := figure.Box{Name: s.Name, Column: float64(column[i]), Row: float64(row[i])}
		box.Kind.Colour = figure.Tint(figure.Sky, 0.25)
		if s.Own {
			box.Kind = figure.Category{Label: "own stage", Colour: figure.Tint(figure.Orange, 0.3)}
		}
		if n := instances[s.Name]; n > 1 {
			box.Detail = "× " + strconv.Itoa(n)
		}
		diagram.Boxes = append(diagram.Boxes, box)
		for _, writer := range g[i] {
			diagram.Arrows = append(diagram.Arrows, figure.Arrow{From: writer, To: i, Style: figure.Style{Colour: figure.Ink}})
		}
	}
	return page.Draw(figure.Figure{
		Name: "stages", Title: "The stages of this run", Diagram: diagram,
		Caption: "An arrow leads to a stage that reads the other’s tables, unless a longer path already does. " +
			"× n: the stage has n instances, for different seeds, networks or points.",
	})[0]
}
