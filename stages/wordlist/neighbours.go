package wordlist

import "unicode/utf8"

// frame is a spelling with one letter left open.
type frame struct{ before, after string }

func framesOf(item string) []frame {
	var frames []frame
	for i, letter := range item {
		frames = append(frames, frame{item[:i], item[i+utf8.RuneLen(letter):]})
	}
	return frames
}

// Neighbourhood counts the words and acronyms that fit each frame.
type Neighbourhood map[frame]int

// NewNeighbourhood takes the words and acronyms.
func NewNeighbourhood(trained []Entry) Neighbourhood {
	n := Neighbourhood{}
	for _, e := range trained {
		for _, f := range framesOf(e.Item) {
			n[f]++
		}
	}
	return n
}

// Size is the number of words and acronyms that differ from an entry in exactly one letter.
func (n Neighbourhood) Size(e Entry) int {
	size := 0
	for _, f := range framesOf(e.Item) {
		size += n[f]
		if e.Type.Trained() {
			size-- // it fits its own frames
		}
	}
	return size
}
