package psp

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
)

// A shape is a model whose regions have known volumes. Pattern 0 is the rest of the cube.
type shape struct {
	name       string
	dimensions int
	pattern    func(x []float64) int
	volumes    []float64 // of patterns 1, 2, …
}

func (s shape) model(points [][]float64, patterns []int) error {
	for i, x := range points {
		if !inCube(x) {
			return fmt.Errorf("%v is outside the cube", x)
		}
		patterns[i] = s.pattern(x)
	}
	return nil
}

func (s shape) volume(pattern int) float64 {
	if pattern > 0 {
		return s.volumes[pattern-1]
	}
	rest := 1.0
	for _, v := range s.volumes {
		rest -= v
	}
	return rest
}

func ballVolume(d int, radius float64) float64 {
	return math.Pow(math.Pi*radius*radius, float64(d)/2) / math.Gamma(float64(d)/2+1)
}

func distanceTo(centre float64, x []float64) float64 {
	sum := 0.0
	for _, v := range x {
		sum += float64((v - centre) * (v - centre))
	}
	return math.Sqrt(sum)
}

// onion is a ball inside hollow shells, with radii falling.
func onion(d int, radii ...float64) shape {
	s := shape{name: "onion", dimensions: d, pattern: func(x []float64) int {
		depth := 0
		for r := distanceTo(0.5, x); depth < len(radii) && r < radii[depth]; {
			depth++
		}
		return depth
	}}
	for i, r := range radii {
		s.volumes = append(s.volumes, ballVolume(d, r)-ballVolume(d, append(radii, 0)[i+1]))
	}
	return s
}

// islands is one pattern in two opposite corners, of unequal size.
func islands(d int, large, small float64) shape {
	return shape{"islands", d, func(x []float64) int {
		if slices.Max(x) < large || slices.Min(x) > 1-small {
			return 1
		}
		return 0
	}, []float64{math.Pow(large, float64(d)) + math.Pow(small, float64(d))}}
}

// blade is a thin diagonal band, like a tie between two large patterns.
func blade(d int, width float64) shape {
	side := (1 - width) * (1 - width) / 2
	return shape{"blade", d, func(x []float64) int {
		switch gap := x[0] - x[d-1]; {
		case gap > width:
			return 1
		case gap > -width:
			return 2
		}
		return 0
	}, []float64{side, 1 - 2*side}}
}

func shapes() []shape {
	return []shape{
		onion(2, 0.4, 0.3, 0.02), onion(5, 0.5, 0.35, 0.2), onion(10, 0.5, 0.42, 0.34),
		islands(2, 0.2, 0.05), islands(5, 0.45, 0.3), islands(10, 0.55, 0.45),
		blade(2, 0.002), blade(5, 0.002), blade(10, 0.002),
	}
}

func TestKnownVolumes(t *testing.T) {
	for _, s := range shapes() {
		regions, err := Partition(Search{s.dimensions, 1, 40, 1 << 15}, s.model)
		if err != nil || len(regions) != len(s.volumes)+1 {
			t.Fatalf("%s in %d dimensions: %d regions, error %v", s.name, s.dimensions, len(regions), err)
		}
		for _, r := range regions {
			// One seed and 27 regions: a 95% interval should miss now and then, but never by its own length.
			want, margin := s.volume(r.Pattern), (r.High-r.Low)/2
			if !(math.Abs(r.Volume-want) <= 2*margin && margin < want/4) || s.pattern(r.Example) != r.Pattern {
				t.Errorf("%s in %d dimensions: %+v, want the volume %g", s.name, s.dimensions, r, want)
			}
		}
	}
}

func TestIntervalsCoverAndEstimatesAreUnbiased(t *testing.T) {
	const seeds = 50
	for _, s := range shapes() {
		found, covered := make([]float64, len(s.volumes)+1), make([]float64, len(s.volumes)+1)
		sum, squares := slices.Clone(found), slices.Clone(found)
		for seed := range uint64(seeds) {
			regions, err := Partition(Search{s.dimensions, seed, 15, 4096}, s.model)
			if err != nil {
				t.Fatal(err)
			}
			for _, r := range regions {
				want := s.volume(r.Pattern)
				found[r.Pattern]++
				sum[r.Pattern] += r.Volume - want
				squares[r.Pattern] += (r.Volume - want) * (r.Volume - want)
				if r.Low <= want && want <= r.High {
					covered[r.Pattern]++
				}
			}
		}
		for p, n := range found {
			report := fmt.Sprintf("%s in %d dimensions, volume %.2g: found %v times, covered %v, relative bias %.4f, error %.4f",
				s.name, s.dimensions, s.volume(p), n, covered[p], sum[p]/n/s.volume(p), math.Sqrt(squares[p]/n)/s.volume(p))
			t.Log(report)
			allowed := 0.05*n + 3*math.Sqrt(0.05*0.95*n)
			if !(n >= seeds/2 && n-covered[p] <= allowed && math.Abs(sum[p]) <= 4*math.Sqrt(squares[p])) {
				t.Error(report)
			}
		}
	}
}

func TestChainsReachWhatUniformDrawsCannot(t *testing.T) {
	s := onion(5, 0.4, 0.2, 0.1, 0.05, 0.025, 0.0125) // the core is 2e-9 of the cube
	for steps, want := range map[int]bool{0: false, 20: true} {
		regions, err := Partition(Search{5, 1, steps, 1 << 14}, s.model)
		if err != nil {
			t.Fatal(err)
		}
		last := regions[len(regions)-1]
		if got := last.Pattern == 6 && math.Abs(last.Volume/s.volume(6)-1) < 0.2; got != want {
			t.Errorf("with %d steps the smallest region is %+v", steps, last)
		}
	}
}

func TestChainsFillTheLanes(t *testing.T) {
	s := blade(10, 0.01)
	var sizes []int
	_, err := Partition(Search{10, 1, 2, 1024}, func(points [][]float64, patterns []int) error {
		sizes = append(sizes, len(points))
		return s.model(points, patterns)
	})
	if err != nil || len(sizes) < 1+20+replicates {
		t.Fatalf("%d batches, error %v", len(sizes), err)
	}
	for _, n := range sizes[:len(sizes)-replicates] {
		if n == 0 || n%16 != 0 {
			t.Fatalf("batch sizes %v", sizes)
		}
	}
}

func TestSameBitsEverywhere(t *testing.T) {
	regions, err := Partition(Search{5, 7, 6, 2048}, onion(5, 0.5, 0.35, 0.2).model)
	const want = "2a11b9ccf8cbaf02"
	if got := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, regions)))[:16]; err != nil || got != want {
		t.Errorf("hash %s, want %s; error %v", got, want, err)
	}
}

func TestOnePatternFillsTheCube(t *testing.T) {
	regions, err := Partition(Search{20, 1, 2, 64}, func([][]float64, []int) error { return nil })
	if err != nil || len(regions) != 1 || regions[0].Volume != 1 || regions[0].High != 1 || regions[0].Low < 0.9 {
		t.Errorf("%+v, error %v", regions, err)
	}
}

func TestErrors(t *testing.T) {
	failure := errors.New("diverged")
	for _, failAt := range []int{1, 2, 10} { // while scouting, walking and measuring
		calls := 0
		_, err := Partition(Search{2, 1, 3, 64}, func([][]float64, []int) error {
			if calls++; calls == failAt {
				return failure
			}
			return nil
		})
		if !errors.Is(err, failure) {
			t.Errorf("failure in batch %d: got %v", failAt, err)
		}
	}
	endless := shape{pattern: func(x []float64) int { return int(x[0] * 1e9) }}
	if _, err := Partition(Search{1, 1, 10, 4096}, endless.model); err == nil {
		t.Error("a model with endless patterns was accepted")
	}
}
