//go:build integration

package stimuli

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"example.org/repro/simkernel/rng"
	"example.org/repro/stages/artphone/artrows"
)

// fromCMUdict draws n stimuli: words, and every other one spoken backwards, which is nearly always a nonword.
func fromCMUdict(t testing.TB, n int) Params {
	data, err := os.ReadFile("/usr/share/pocketsphinx/model/en-us/cmudict-en-us.dict")
	if err != nil {
		t.Fatalf("%v; install Debian's pocketsphinx-en-us", err)
	}
	entries, list := slices.Collect(strings.Lines(string(data))), "stimulus\tphonemes\n"
	for i, pick := range rng.Stream(1, "stimuli").Perm(len(entries))[:n] {
		fields := strings.Fields(entries[pick])
		if i%2 == 1 {
			slices.Reverse(fields[1:])
		}
		list += fmt.Sprintf("%s\t%s\n", fields[0], strings.Join(fields[1:], " "))
	}
	p := params(list)
	p.Stimuli.Dictionary.Data = data
	return p
}

// Dozens of neighbours make the equations stiff, so the default step is checked where that happens.
func TestTheDefaultStepSuitsRealNeighbourhoods(t *testing.T) {
	p := fromCMUdict(t, 500)
	p.Stimuli.File.Data = append(p.Stimuli.File.Data, "lay\nray\nsee\nare\noh\nbay\ncat\n"...)
	coarse := rows(t, simulate(t, p), artrows.Stimuli)
	p.Model.Step /= 4
	var densest int32
	var worst float64
	for i, fine := range rows(t, simulate(t, p), artrows.Stimuli) {
		densest, worst = max(densest, fine.Neighbours), max(worst, math.Abs(float64(fine.Score-coarse[i].Score)))
	}
	if t.Logf("up to %d neighbours; the scores move by up to %.2g", densest, worst); densest < 50 || !(worst < 1e-4) {
		t.Fail()
	}
}

func BenchmarkThousandStimuli(b *testing.B) {
	p := fromCMUdict(b, 1000)
	for b.Loop() {
		simulate(b, p)
	}
}
