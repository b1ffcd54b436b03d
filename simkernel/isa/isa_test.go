package isa

import (
	"strings"
	"testing"
)

func TestChoose(t *testing.T) {
	for _, c := range []struct {
		value   string
		want    Backend
		problem string
	}{
		{"", AVX2, ""},
		{"portable", Portable, ""},
		{" AVX2", AVX2, ""},
		{"neon", Portable, "cannot run"},
		{"sse", Portable, "no such kernel; this CPU can run [portable avx2]"},
	} {
		got, err := choose(c.value, []Backend{Portable, AVX2})
		if got != c.want || (err == nil) != (c.problem == "") || err != nil && !strings.Contains(err.Error(), c.problem) {
			t.Errorf("choose(%q) = %v, %v; want %v, %q", c.value, got, err, c.want, c.problem)
		}
	}
}

func TestForceIsUndone(t *testing.T) {
	before := Active()
	for _, b := range Supported() {
		restore := Force(b)
		during := Active()
		restore()
		if during != b || Active() != before {
			t.Errorf("forcing %v gave %v and then %v", b, during, Active())
		}
	}
}
