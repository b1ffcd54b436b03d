package sample_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"example.org/repro/simkernel/rng"
	"example.org/repro/simkernel/sample"
)

func TestAgainstGonum(t *testing.T) {
	var s sample.Sample
	var values []float64
	for stream := rng.Stream(1, "test"); len(values) < 500; {
		values = append(values, 1000+stream.Float64())
		s.Add(values[len(values)-1])
	}
	mean, sd := stat.MeanStdDev(values, nil)
	se := sd / math.Sqrt(500)
	for _, pair := range [][2]float64{{s.Mean, mean}, {s.StandardError(), se}, {s.T(), mean / se}} {
		if !(math.Abs(pair[0]/pair[1]-1) < 1e-10) {
			t.Errorf("got %v, want %v", pair[0], pair[1])
		}
	}
}

func TestNoSpreadGivesZeroAndNotNaN(t *testing.T) {
	var s sample.Sample
	for range 3 {
		if s.StandardError() != 0 || s.T() != 0 {
			t.Errorf("after %d equal numbers: standard error %v, t %v", s.N, s.StandardError(), s.T())
		}
		s.Add(.1)
	}
}

func TestCorrelationAgreesWithGonum(t *testing.T) {
	random := rng.Stream(1, "pairs")
	var p sample.Paired
	var xs, ys []float64
	for range 100 {
		x := 1e6 + random.Float64()
		y := x/2 + random.Float64()
		p.Add(x, y)
		xs, ys = append(xs, x), append(ys, y)
	}
	if want := stat.Correlation(xs, ys, nil); !(math.Abs(p.R()-want) < 1e-8) {
		t.Errorf("r = %v, want %v", p.R(), want)
	}
}
