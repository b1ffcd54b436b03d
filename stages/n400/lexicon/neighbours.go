package lexicon

import (
	"unicode/utf8"

	"example.org/repro/stages/wordlist"
)

// frame is a spelling with one letter left open.
type frame struct{ before, after string }

func framesOf(item string) []frame {
	var frames []frame
	for i, letter := range item {
		frames = append(frames, frame{item[:i], item[i+utf8.RuneLen(letter):]})
	}
	return frames
}

// neighbourhood counts the words and acronyms that fit each frame.
type neighbourhood map[frame]int

func newNeighbourhood(trained []wordlist.Entry) neighbourhood {
	n := neighbourhood{}
	for _, e := range trained {
		for _, f := range framesOf(e.Item) {
			n[f]++
		}
	}
	return n
}

// size is the number of words and acronyms that differ from an entry in exactly one letter.
func (n neighbourhood) size(e wordlist.Entry) int {
	size := 0
	for _, f := range framesOf(e.Item) {
		size += n[f]
		if e.Type.Trained() {
			size-- // it fits its own frames
		}
	}
	return size
}
