package main

import (
	"fmt"
	"slices"
)

// A row is a figure, its target, and the measurements that it comes from.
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

func (u unit) show(x float64) string { return fmt.Sprintf("%.4g%s", x*u.scale, u.symbol) }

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

func (r row) missed() bool {
	x, bound := r.figure.median(), r.target.bound
	return r.target == atLeast(bound) && x < bound || r.target == atMost(bound) && x > bound
}

func (r row) String() string {
	show := r.unit.show
	text := fmt.Sprintf("%s: %s (%s to %s)", r.work, show(r.figure.median()), show(slices.Min(r.figure)), show(slices.Max(r.figure)))
	if r.target != (target{}) {
		text += ", target " + r.target.relation + " " + show(r.target.bound)
	}
	if r.missed() {
		text += " MISSED"
	}
	return text + "  " + r.detail
}
