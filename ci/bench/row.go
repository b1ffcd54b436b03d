package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
)

// A row is a line of the table: a figure, its target, and the measurements that it comes from.
type row struct {
	work   string
	figure sample
	unit   unit
	target target
	detail string
}

// A unit is shown after a figure that is multiplied by its scale.
type unit struct {
	scale  float64
	symbol string
}

var (
	ratio        = unit{1, "×"}
	percent      = unit{100, "%"}
	seconds      = unit{1, " s"}
	milliseconds = unit{1e3, " ms"}
	megabytes    = unit{1e-6, " MB"}
	gigaflops    = unit{1e-9, " GFLOP/s"}
)

// number keeps three significant digits.
func (u unit) number(x float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x*u.scale, 'e', 2, 64), 64) // it was just formatted
	return humanize.Commaf(rounded)
}

func (u unit) show(x float64) string {
	if math.IsNaN(x) {
		return unmeasured
	}
	return u.number(x) + u.symbol
}

// duration shows the median of times in the unit that suits it.
func duration(s sample) string {
	if s.median() < 1 {
		return milliseconds.show(s.median())
	}
	return seconds.show(s.median())
}

// A target bounds a row's median. The zero target asks nothing.
type target struct {
	relation string
	bound    float64
}

func atLeast(bound float64) target { return target{"≥", bound} }
func atMost(bound float64) target  { return target{"≤", bound} }

// linear is the target for ten times the work. It leaves a tenth for noise.
var linear = atMost(11)

const (
	met        = "met"
	missed     = "MISSED"
	unmeasured = "not measured"
)

func (r row) verdict() string {
	switch x := r.figure.median(); {
	case r.target == target{} || math.IsNaN(x):
		return ""
	case r.target == atLeast(r.target.bound) && x < r.target.bound, r.target == atMost(r.target.bound) && x > r.target.bound:
		return missed
	}
	return met
}

var header = []string{"Work", "Median (range)", "Target", "", "From"}

func (r row) cells() []string {
	figure, goal := r.unit.show(r.figure.median()), ""
	if len(r.figure) > 1 && figure != unmeasured {
		figure += fmt.Sprintf(" (%s–%s)", r.unit.number(slices.Min(r.figure)), r.unit.number(slices.Max(r.figure)))
	}
	if r.target != (target{}) {
		goal = r.target.relation + " " + r.unit.show(r.target.bound)
	}
	return []string{r.work, figure, goal, r.verdict(), r.detail}
}

func plain(rows []row) string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, r := range rows {
		fmt.Fprintln(columns, "  "+strings.ReplaceAll(strings.Join(r.cells(), "\t"), "`", ""))
	}
	columns.Flush()
	return text.String()
}

func markdown(rows []row) string {
	line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }
	text := line(header) + "|" + strings.Repeat("---|", len(header)) + "\n"
	for _, r := range rows {
		text += line(r.cells())
	}
	return text
}
