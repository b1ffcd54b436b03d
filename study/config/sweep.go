package config

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/stage"
)

// MaxPoints is the limit for a sweep's grid.
const MaxPoints = 10_000

type axis struct {
	key    param.Key
	values []param.Value
}

// Vary applies one --vary KEY=V1,V2 or KEY=FROM:TO:N. Values of a list parameter stand in brackets: [2,4],[5,10].
func (b *Builder) Vary(text string) error {
	d, typed, err := b.assignment(text)
	var values []param.Value
	switch {
	case err != nil:
	case b.fromFlag(d.Key):
		err = fmt.Errorf("%s is already given by %s", d.Key, b.origins[d.Key])
	case isSpan(d, typed):
		values, err = span(d, typed)
	default:
		values, err = parseEach(d, splitValues(typed))
	}
	if err != nil {
		return fmt.Errorf("--vary %s: %w", text, err)
	}
	b.origins[d.Key] = "--vary " + text
	b.addAxis(d.Key, values)
	return nil
}

// newAxis drops repeated values.
func newAxis(key param.Key, values []param.Value) axis {
	seen := map[param.Value]bool{}
	return axis{key, slices.DeleteFunc(values, func(v param.Value) bool {
		repeated := seen[v]
		seen[v] = true
		return repeated
	})}
}

// addAxis replaces an earlier axis of the key.
func (b *Builder) addAxis(key param.Key, values []param.Value) {
	b.axes = append(slices.DeleteFunc(b.axes, func(a axis) bool { return a.key == key }), newAxis(key, values))
}

func parseEach(d param.Decl, words []string) (values []param.Value, err error) {
	values = make([]param.Value, len(words))
	for i, word := range words {
		if values[i], err = parse(d, word); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// splitValues cuts at the commas that stand outside brackets and quotes.
func splitValues(text string) []string {
	var words []string
	start, depth, quoted := 0, 0, false
	for i, r := range text {
		switch {
		case r == '"':
			quoted = !quoted
		case quoted:
		case r == '[':
			depth++
		case r == ']':
			depth--
		case r == ',' && depth == 0:
			words, start = append(words, text[start:i]), i+1
		}
	}
	return append(words, text[start:])
}

func isSpan(d param.Decl, text string) bool {
	return (d.Kind == param.Int || d.Kind == param.Float) && strings.Contains(text, ":")
}

// span is N evenly spaced values from FROM to TO, rounded to 12 digits so that 0.1:0.3:3 has 0.2 in it.
func span(d param.Decl, text string) ([]param.Value, error) {
	malformed := fmt.Errorf("%s: expected FROM:TO:N with N from 2 to %d, found %q", d.Key, MaxPoints, text)
	words := strings.Split(strings.ReplaceAll(text, " ", ""), ":")
	if len(words) != 3 {
		return nil, malformed
	}
	from, errFrom := strconv.ParseFloat(words[0], 64)
	to, errTo := strconv.ParseFloat(words[1], 64)
	n, errN := strconv.Atoi(words[2])
	if errors.Join(errFrom, errTo, errN) != nil || n < 2 || n > MaxPoints {
		return nil, malformed
	}
	words = make([]string, n)
	for i := range words {
		x := (float64(from*float64(n-1-i)) + float64(to*float64(i))) / float64(n-1)
		if i > 0 && i < n-1 && math.Abs(x) < 1e-14*math.Abs(to) { // what rounding left of 0
			x = 0
		}
		words[i] = strconv.FormatFloat(x, 'g', 12, 64)
	}
	return parseEach(d, words)
}

// grid lists every combination of the axes' values, the last axis changing fastest.
func grid(axes []axis) ([]manifest.Point, error) {
	points := []manifest.Point{{}}
	for _, a := range axes {
		if len(points)*len(a.values) > MaxPoints {
			return nil, fmt.Errorf("the grid has more than the limit of %d points", MaxPoints)
		}
		var finer []manifest.Point
		for _, point := range points {
			for _, value := range a.values {
				finer = append(finer, manifest.Point{
					Labels: append(slices.Clone(point.Labels), stage.Label{Name: string(a.key), Value: value.String()}),
					Params: point.Params.With(param.Values{a.key: value}),
				})
			}
		}
		points = finer
	}
	return points, nil
}

// axesOf undoes grid.
func axesOf(points []manifest.Point) []axis {
	if len(points) == 0 {
		return nil
	}
	var axes []axis
	for _, label := range points[0].Labels {
		values := make([]param.Value, len(points))
		for i, point := range points {
			values[i] = point.Params[param.Key(label.Name)]
		}
		axes = append(axes, newAxis(param.Key(label.Name), values))
	}
	return axes
}

// Seeds applies --seeds.
func (b *Builder) Seeds(text string) (err error) {
	b.seeds, err = ParseSeeds(text)
	return err
}

// ParseSeeds reads "7", "1-20" or "1-5,9" as ascending seeds, each once.
func ParseSeeds(text string) ([]int32, error) {
	var seeds []int32
	for word := range strings.SplitSeq(strings.ReplaceAll(text, "–", "-"), ",") {
		from, to, isRange := strings.Cut(word, "-")
		if !isRange {
			to = from
		}
		first, errFirst := strconv.ParseUint(strings.TrimSpace(from), 10, 31)
		last, errLast := strconv.ParseUint(strings.TrimSpace(to), 10, 31)
		if errFirst != nil || errLast != nil || last < first {
			return nil, fmt.Errorf("seeds: expected whole numbers from 0 to 2147483647, as in 7, 1-20 or 1-5,9; found %q", text)
		}
		if uint64(len(seeds))+last-first >= pipeline.MaxRuns {
			return nil, fmt.Errorf("seeds: %q is more than the limit of %d", text, pipeline.MaxRuns)
		}
		for seed := first; seed <= last; seed++ {
			seeds = append(seeds, int32(seed))
		}
	}
	slices.Sort(seeds)
	return slices.Compact(seeds), nil
}
