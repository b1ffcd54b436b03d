package findings

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/table"
	"example.org/repro/results/claimrows"
)

// EachPoint calls visit with each stretch of a merged table's rows, once for each point that it belongs to. In a sweep
// a table has a key column for each label that it depends on, and its rows are shared by the points that agree in those.
func EachPoint[Row any](t table.Of[Row], data []byte, points []stage.Point, visit func(point int, rows []Row)) error {
	merged, err := table.Parse(data)
	if err != nil {
		return fmt.Errorf("table %s: %w", t.Name(), err)
	}
	rows, err := t.Rows(merged)
	if err != nil {
		return err
	}
	var axes labelColumns
	for _, label := range points[0].Labels {
		axes = append(axes, merged.Column(label.Name))
	}
	sharers := map[string][]int{}
	for p, point := range points {
		place := axes.spell(func(i int) string { return point.Labels[i].Value })
		sharers[place] = append(sharers[place], p)
	}
	for from, to := 0, 0; from < len(rows); from = to {
		for to < len(rows) && axes.agree(from, to) {
			to++
		}
		for _, point := range sharers[axes.spell(func(i int) string { return axes[i].Text(from) })] {
			visit(point, rows[from:to])
		}
	}
	return nil
}

// labelColumns has a table's column for each label, or nil.
type labelColumns []*table.Column

// spell joins a value for each column. Numbers are respelled, since a label need not write one as its column does.
func (columns labelColumns) spell(value func(label int) string) string {
	var place strings.Builder
	for i, column := range columns {
		if column == nil {
			continue
		}
		text := value(i)
		if number, err := strconv.ParseFloat(text, 64); err == nil && column.Type.IsNumber() {
			text = strconv.FormatFloat(number, 'g', -1, 64)
		}
		place.WriteString(text + "\x00")
	}
	return place.String()
}

func (columns labelColumns) agree(a, b int) bool {
	return !slices.ContainsFunc(columns, func(c *table.Column) bool { return c != nil && c.Word(a) != c.Word(b) })
}

// Points lists a run's points. A plain run has one, without labels.
func Points(m *manifest.Manifest) []stage.Point {
	points := make([]stage.Point, max(len(m.Request.Points), 1))
	for i, point := range m.Request.Points {
		points[i] = stage.Point{Labels: point.Labels, Failure: m.Failures[i]}
	}
	return points
}

// Read gathers a run's findings from its merged claims and evidence tables, which are nil if it has none.
func Read(m *manifest.Manifest, claims, evidence []byte) (Study, error) {
	points := Points(m)
	study := New(points)
	if claims != nil {
		if err := EachPoint(claimrows.Claims, claims, points, study.AddClaims); err != nil {
			return nil, err
		}
	}
	if evidence != nil {
		if err := EachPoint(claimrows.Evidence, evidence, points, study.AddEvidence); err != nil {
			return nil, err
		}
	}
	return study, nil
}
