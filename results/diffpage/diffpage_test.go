package diffpage

import (
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/table"
	"example.org/repro/results/charts/charttest"
	"example.org/repro/results/diff"
	"example.org/repro/stages/n400/n400rows"
)

// runOf is a plain run for one gain. For several it is a sweep over a.x, and over a.y, on which no table depends.
func runOf(t *testing.T, name string, gains ...float64) diff.Run {
	var points []charttest.Tables
	m := &manifest.Manifest{}
	for i, gain := range gains {
		points = append(points, charttest.Study{Seeds: 2, Types: n400rows.Types, Gain: gain}.Tables(t))
		m.Request.Points = append(m.Request.Points, manifest.Point{Labels: []stage.Label{{Name: "a.x", Value: string(rune('p' + i))}, {Name: "a.y", Value: "0"}}})
	}
	keys := func(point int) []*table.Column {
		return []*table.Column{table.Constant("a.x", m.Request.Points[point].Labels[0].Value)}
	}
	if len(gains) == 1 {
		m, keys = nil, func(int) []*table.Column { return nil }
	}
	files := fstest.MapFS{}
	for name := range points[0] {
		files[name+".arrow"] = &fstest.MapFile{Data: charttest.Merge(t, name, points, keys)}
	}
	return diff.Run{Name: name, Manifest: m, Tables: files}
}

func pageOf(t *testing.T, old, new diff.Run) string {
	t.Helper()
	report, err := diff.Runs(diff.Run{Name: old.Name, Tables: old.Tables}, diff.Run{Name: new.Name, Tables: new.Tables}, diff.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	if err := Write(&page, report, old, new); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(page.String(), "<script") {
		t.Error("users' text became markup")
	}
	return page.String()
}

func contains(t *testing.T, page string, wanted ...string) {
	t.Helper()
	for _, text := range wanted {
		if !strings.Contains(page, text) {
			t.Errorf("missing: %s", text)
		}
	}
}

func TestDrawsWhatChanged(t *testing.T) {
	page := pageOf(t, runOf(t, "golden", 0.5), runOf(t, charttest.Hostile, 2))
	var ids []string
	for _, match := range regexp.MustCompile(` id="(.*?)"`).FindAllStringSubmatch(page, -1) {
		ids = append(ids, strings.TrimPrefix(match[1], "figure-"))
	}
	want := strings.Fields("claims figures waves repetition amplitudes experiment_waves art_traces art_maps tables")
	if diff := cmp.Diff(want, ids); diff != "" {
		t.Error(diff)
	}
	contains(t, page, "1 claim changed its verdict", "broad and pale: golden", "borders in golden", "cells of another colour: 4<", "Equal: art_examples")
}

func TestEqualRuns(t *testing.T) {
	page := pageOf(t, runOf(t, "a", 1), runOf(t, "b", 1))
	if contains(t, page, "no difference"); strings.Contains(page, "<svg") {
		t.Error("equal runs have a figure")
	}
}

func TestSweepShowsThePointThatChanged(t *testing.T) {
	contains(t, pageOf(t, runOf(t, "a", 1, 1, 1), runOf(t, "b", 1, 2, 1)), "the point a.x = q, a.y = 0 is shown", "cells of another colour: 4<")
}

func TestBadTablesLoseOnlyTheirFigures(t *testing.T) {
	old, new := runOf(t, "a", 1), runOf(t, "b", 2)
	files := old.Tables.(fstest.MapFS)
	files["waves.arrow"].Data = []byte("damaged")
	files["reductions.arrow"] = files["blank.arrow"]
	delete(files, "art_traces.arrow")
	contains(t, pageOf(t, old, new), "could not be drawn. a: table waves", "could not be drawn. a: table reductions", "only in b", "figure-art_maps")
}
