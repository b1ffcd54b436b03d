package figure

import (
	"bytes"
	"fmt"
	"image/png"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/text"
)

func TestShortenedNamesShowWhereTheyDiffer(t *testing.T) {
	long := func(middle string) string {
		return strings.Repeat("pseudowords after ", 6) + middle + strings.Repeat(" primes in a block", 6)
	}
	names := []string{long("many"), long("few"), long("no")}
	for place, f := range map[string]Figure{
		"x axis":  single(Axis{Names: names}, Axis{}),
		"y axis":  single(Axis{}, Axis{Names: names}),
		"legend":  single(Axis{}, Axis{}, Line{Label: names[0]}, Line{Label: names[1]}, Line{Label: names[2]}),
		"titles":  {Panels: []Panel{{Title: names[0]}, {Title: names[1]}, {Title: names[2]}}},
		"diagram": {Diagram: &Diagram{Boxes: []Box{{Name: names[0]}, {Name: names[1], Row: 1}, {Name: names[2], Row: 2}}}},
	} {
		got := strings.Join(texts(t, f.SVG()), "\n")
		for _, want := range []string{"er many", "er few", "er no"} {
			if !strings.Contains(got, want) {
				t.Errorf("%s: %q is not in\n%s", place, want, got)
			}
		}
	}
}

func TestShortenedNamesNeverCoincide(t *testing.T) {
	random, style := rand.New(rand.NewPCG(5, 6)), lettering(7, regular, text.XLeft, text.YTop)
	for range 100 {
		labels := make([]string, 12)
		for i := range labels {
			for range 1 + random.IntN(4) {
				labels[i] += fmt.Sprintf("condition é%d of the study ", random.IntN(2))
			}
		}
		short := fitAll(style, labels, 50)
		for i := range short {
			if twin := slices.Index(short, short[i]); labels[twin] != labels[i] || style.Width(short[i]) > 50 {
				t.Fatalf("%q became %q", labels, short)
			}
		}
	}
}

func TestPNGStatesItsResolution(t *testing.T) {
	data := single(Axis{}, Axis{}).PNG()
	// 0x2e23 is 11,811 dots to the metre.
	at := bytes.Index(data, []byte("\x00\x00\x00\x09pHYs\x00\x00\x2e\x23\x00\x00\x2e\x23\x01"))
	if at < 0 || at > bytes.Index(data, []byte("IDAT")) {
		t.Errorf("the resolution is at byte %d", at)
	}
	image, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	if got := image.Bounds().Dx(); got != 7*300 {
		t.Errorf("7 inches have %d dots", got)
	}
}

func TestSeriesDifferWithoutColour(t *testing.T) {
	inGrey := func(n int, dots bool) string {
		style := Nth(n)
		style.Colour = Ink
		return string(single(Axis{}, Axis{}, Line{Style: style, Dots: dots, X: []float64{0, 1}, Values: Values{Y: []float64{0, 1}}}).SVG())
	}
	for n := range 20 {
		for earlier := range n {
			if inGrey(n, true) == inGrey(earlier, true) || n-earlier < 5 && inGrey(n, false) == inGrey(earlier, false) {
				t.Errorf("series %d and %d look alike", earlier, n)
			}
		}
	}
}

func TestEachFlagShowsAndIsExplained(t *testing.T) {
	values := Values{Y: []float64{1, 2, math.NaN(), 4}}
	for name, mark := range map[string]func(flagged []bool) Mark{
		"line": func(flagged []bool) Mark {
			return Line{X: Positions(4), Values: values, Flagged: flagged, FlagLabel: "fails"}
		},
		"heat": func(flagged []bool) Mark {
			return Heat{Grid: Named(2, 2), Cells: values.Y, Flagged: flagged, FlagLabel: "fails"}
		},
	} {
		seen := map[string]bool{}
		for _, flagged := range [][]bool{{false}, {true}, {false, true}, {false, false, false, true}, {true, true}} {
			svg := single(Axis{}, Axis{}, mark(flagged)).SVG()
			if seen[string(svg)] {
				t.Errorf("%s: %v looks like other flags", name, flagged)
			}
			seen[string(svg)] = true
			if listed := slices.Contains(texts(t, svg), "fails"); listed != slices.Contains(flagged, true) {
				t.Errorf("%s: with %v, the legend lists the flag: %v", name, flagged, listed)
			}
		}
	}
}
