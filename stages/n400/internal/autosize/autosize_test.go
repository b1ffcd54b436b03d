package autosize_test

import (
	"testing"

	"example.org/repro/stages/n400/internal/autosize"
)

func TestSizes(t *testing.T) {
	for _, c := range []struct {
		inputs, items int
		want          [3]int
	}{
		{15, 77, [3]int{20, 50, 50}},
		{6, 1, [3]int{20, 50, 50}},
		{24, 77 * 16, [3]int{32 * 2, 50 * 8, 50 * 4}},
		{400, 20000, [3]int{500, 1000, 500}},
	} {
		if got := [3]int{autosize.Hidden1(c.inputs, c.items), autosize.Hidden2(c.items), autosize.Semantics(c.items)}; got != c.want {
			t.Errorf("%d inputs and %d items give %v, want %v", c.inputs, c.items, got, c.want)
		}
	}
}

func TestPretrainRate(t *testing.T) {
	for items, want := range map[int]float64{1: 1, 77: 1, 77 * 16: .25} {
		if got := autosize.PretrainRate(items); got != want {
			t.Errorf("%d items give %v, want %v", items, got, want)
		}
	}
}
