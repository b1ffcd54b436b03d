// Package spelling is the model's letter code, in which a letter is two of its slot's units.
package spelling

import (
	"bytes"
	"strings"

	"example.org/repro/simkernel/rng"
	"example.org/repro/stages/wordlist"
)

// Load reads the user's list, if there is one. Otherwise the alphabet has the paper's 10 consonants and 5 vowels, which
// take in those of the N400 model so that the same strings can be shown to both.
func Load(s wordlist.Source) (wordlist.Alphabet, wordlist.List, error) {
	if !s.File.Given && strings.EqualFold(s.Consonants, "auto") {
		s.Consonants = "bdgklmnpst"
	}
	if !s.File.Given && strings.EqualFold(s.Vowels, "auto") {
		s.Vowels = "aeiou"
	}
	return s.Load()
}

// Code spells strings.
type Code struct {
	slots, width int
	units        map[rune][2]int
}

// NewCode draws each letter's units, which are the same in every slot. A slot has 8, or more for over 28 letters.
func NewCode(a wordlist.Alphabet, seed int32) Code {
	c, letters := Code{slots: a.Slots, units: map[rune][2]int{}}, a.Letters()
	var codes [][2]int
	for ; c.width < 8 || len(codes) < len(letters); c.width++ {
		for other := range c.width {
			codes = append(codes, [2]int{other, c.width})
		}
	}
	order := rng.Stream(uint64(seed), "cheyette/letters").Perm(len(codes))
	for i, letter := range letters {
		c.units[letter] = codes[order[i]]
	}
	return c
}

// Encode gives the input pattern of a string that fits the alphabet. It fills the slots from the left.
func (c Code) Encode(text string) string {
	pattern := bytes.Repeat([]byte{'0'}, c.slots*c.width)
	for slot, letter := range []rune(text) {
		for _, unit := range c.units[letter] {
			pattern[slot*c.width+unit] = '1'
		}
	}
	return string(pattern)
}
