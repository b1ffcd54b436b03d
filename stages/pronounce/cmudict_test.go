//go:build integration

package pronounce

import (
	"maps"
	"os"
	"slices"
	"testing"

	"example.org/repro/simkernel/rng"
)

func TestNeighboursInCMUdict(t *testing.T) {
	data, err := os.ReadFile("/usr/share/pocketsphinx/model/en-us/cmudict-en-us.dict")
	if err != nil {
		t.Fatalf("%v; install Debian's pocketsphinx-en-us", err)
	}
	d := parse(t, string(data))
	forms, random := slices.Sorted(maps.Keys(d.spellings)), rng.Stream(1, "stimuli")
	stimuli := make([]Form, 1000)
	for i := range stimuli {
		form := []byte(forms[random.IntN(len(forms))])
		if i%2 == 0 { // mostly nonwords
			form[random.IntN(len(form))] = byte(random.IntN(len(arpabet.Symbols)))
		}
		stimuli[i] = Form(form)
	}
	checkNeighbours(t, d, stimuli)
}
