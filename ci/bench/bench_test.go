package main

import (
	"math"
	"slices"
	"testing"
)

func TestMedian(t *testing.T) {
	for _, c := range []struct {
		s    sample
		want float64
	}{{sample{7}, 7}, {sample{9, 1, 2}, 2}, {sample{10, 1, 4, 2}, 3}} {
		before := slices.Clone(c.s)
		if got := c.s.median(); got != c.want || !slices.Equal(c.s, before) {
			t.Errorf("the median of %v is %v, not %v, and leaves %v", before, got, c.want, c.s)
		}
	}
}

func TestASlowRoundCancelsInARatio(t *testing.T) {
	peer, own := sample{4, 40, 6}, sample{2, 20, 2}
	if got := peer.over(own); !slices.Equal(got, sample{2, 2, 3}) {
		t.Errorf("the ratios are %v", got)
	}
}

func TestMeasurementsAlternate(t *testing.T) {
	clock := 0
	tick := func() int { clock++; return clock }
	if got := alternate(3, tick, tick); !slices.Equal(got[0], []int{1, 3, 5}) || !slices.Equal(got[1], []int{2, 4, 6}) {
		t.Errorf("the order is %v", got)
	}
}

func TestARowSaysWhenItsTargetIsMissed(t *testing.T) {
	for _, c := range []struct {
		row  row
		want string
	}{
		{row{"a", sample{1.9, 2.5, 2}, ratio, atLeast(2), "b"}, "a: 2× (1.9× to 2.5×), target ≥ 2×  b"},
		{row{"a", sample{1.9, 9, 1.98}, ratio, atLeast(2), ""}, "a: 1.98× (1.9× to 9×), target ≥ 2× MISSED  "},
		{row{"a", sample{0.0312345}, percent, atMost(0.03), ""}, "a: 3.123% (3.123% to 3.123%), target ≤ 3% MISSED  "},
		{row{"a", sample{1234e6}, megabytes, atMost(2e9), ""}, "a: 1234 MB (1234 MB to 1234 MB), target ≤ 2000 MB  "},
		{row{"a", sample{0.5}, seconds, target{}, ""}, "a: 0.5 s (0.5 s to 0.5 s)  "},
		{row{"a", sample{math.NaN(), math.NaN()}, megabytes, atMost(3e8), ""}, "a: NaN MB (NaN MB to NaN MB), target ≤ 300 MB  "},
	} {
		if got := c.row.String(); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestShareIsScaledToCPUTime(t *testing.T) {
	e := execution{usage{wall: 10, cpu: 5}, []task{
		{"pretrain", "alpha", "ran", 1}, {"train", "alpha", "ran", 3}, {"train", "control", "ran", 4}, {"pairs", "alpha", "ran", 1},
	}}
	if got := e.share("alpha", "pretrain", "train"); got != 2 {
		t.Errorf("the share is %v s, not 2", got)
	}
}

func TestFlopsOfOneItem(t *testing.T) {
	s := shape{items: 1, input: 2, hidden1: 3, hidden2: 5, semantics: 7, cleanup: 11}
	nominal, needed := s.flops(schedule{pretrain: 1})
	if nominal != 2*(6*2+6*3*16) || needed != 2*(6*2+6*3*15) {
		t.Errorf("pretraining has %v and %v", nominal, needed)
	}
	nominal, needed = s.flops(schedule{train: 1})
	if nominal != 2*16*(15*2+35*3+154*3) || needed != 2*(14*(15*2+35*3)+12*154*3) {
		t.Errorf("training has %v and %v", nominal, needed)
	}
}
