package findings

import (
	"fmt"
	"strconv"
	"strings"

	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/stage"
	"example.org/repro/results/claimrows"
	"example.org/repro/results/table"
)

// pointsOfRows gives the point of each row of a merged table, or -1 if the run has no such point.
func pointsOfRows(merged *table.Table, points []stage.Point) ([]int, error) {
	labels := points[0].Labels
	columns := make([]*table.Column, len(labels))
	for i, label := range labels {
		if columns[i] = merged.Column(label.Name); columns[i] == nil {
			return nil, fmt.Errorf("the sweep's column %q is missing", label.Name)
		}
	}
	// A number in a column need not be spelled as in its label.
	spell := func(value func(i int) string) string {
		var key strings.Builder
		for i, column := range columns {
			text := value(i)
			if number, err := strconv.ParseFloat(text, 64); err == nil && column.Type.IsNumber() {
				text = strconv.FormatFloat(number, 'g', -1, 64)
			}
			key.WriteString(text + "\x00")
		}
		return key.String()
	}
	index := make(map[string]int, len(points))
	for p, point := range points {
		index[spell(func(i int) string { return point.Labels[i].Value })] = p + 1
	}
	found := make([]int, merged.Len())
	for row := range found {
		if row > 0 && sameValues(columns, row-1, row) {
			found[row] = found[row-1]
		} else {
			found[row] = index[spell(func(i int) string { return columns[i].Text(row) })] - 1
		}
	}
	return found, nil
}

func sameValues(columns []*table.Column, a, b int) bool {
	for _, column := range columns {
		if column.Word(a) != column.Word(b) {
			return false
		}
	}
	return true
}

// EachPoint calls visit with each stretch of a merged table's rows that belongs to one point. In a sweep the
// table has a key column for each label.
func EachPoint[Row any](t table.Of[Row], data []byte, points []stage.Point, visit func(point int, rows []Row)) error {
	merged, err := table.Parse(data)
	if err != nil {
		return fmt.Errorf("table %s: %w", t.Name(), err)
	}
	found, err := pointsOfRows(merged, points)
	if err != nil {
		return fmt.Errorf("table %s: %w", t.Name(), err)
	}
	rows, err := t.Rows(merged)
	if err != nil {
		return err
	}
	for from, to := 0, 0; from < len(rows); from = to {
		for to < len(rows) && found[to] == found[from] {
			to++
		}
		if point := found[from]; point >= 0 {
			visit(point, rows[from:to])
		}
	}
	return nil
}

// Points lists a run's points. A plain run has one, without labels.
func Points(m *manifest.Manifest) []stage.Point {
	points := make([]stage.Point, max(len(m.Request.Points), 1))
	for i, point := range m.Request.Points {
		points[i].Labels = point.Labels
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
	failed := m.Failed()
	for i, point := range m.Request.Points {
		if len(study[i].Claims) == 0 {
			study[i].Failure = failure(failed, m.Request.Params.With(point.Params))
		}
	}
	return study, nil
}

// failure is the reason of the first failed instance that ran with these values.
func failure(failed []manifest.Instance, values param.Values) string {
	for _, instance := range failed {
		agrees := true
		for key, value := range instance.Action.Params {
			if wanted, known := values[key]; known && wanted != value {
				agrees = false
			}
		}
		if agrees {
			return instance.Failure
		}
	}
	return "no results"
}
