package train

import (
	"math"
	"testing"

	"example.org/repro/stages/cheyette/cheyrows"
)

func TestPairsAreDrawnAsThePaperSays(t *testing.T) {
	const draws = 200000
	next := Params{Blanks: .1, Associated: .3}.pairsOf([]cheyrows.Word{
		{Item: "a", Input: "1", Weight: 5, Associates: "b"}, {Item: "b", Input: "2", Weight: 1}, {Item: "c", Input: "3", Weight: 4, Associates: "a b"},
	})
	var got [4][4]float64
	for range draws {
		var at [2]int
		for i, word := range next() {
			if word.Spelling != nil {
				at[i] = int(word.Spelling[0])
			}
		}
		got[at[0]][at[1]] += 1. / draws
	}
	for prime, row := range [4][4]float64{
		{0, .05, .01, .04},
		{0, .45 * .7 * 5 / 9, .45 * .3, .45 * .7 * 4 / 9},
		{0, .09 * .5, .09 * .1, .09 * .4},
		{0, .36 * .15, .36 * .15, .36 * .7},
	} {
		for target, want := range row {
			if math.Abs(got[prime][target]-want) > 4*math.Sqrt(want/draws) {
				t.Errorf("%d then %d: a share of %.4f, want %.4f", prime, target, got[prime][target], want)
			}
		}
	}
}
