package wordlist

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

// Alphabet is the letter code. The n-th consonant is n in binary on the first units of a slot, and the n-th vowel is
// n in binary on the last. An empty slot is all 0.
type Alphabet struct {
	Consonants, Vowels []rune // each in the order of Unicode
	Slots              int
}

// Letters lists the consonants, then the vowels.
func (a Alphabet) Letters() []rune { return slices.Concat(a.Consonants, a.Vowels) }

// IsVowel reports whether a letter is one of the vowels.
func (a Alphabet) IsVowel(letter rune) bool { return rank(a.Vowels, letter) > 0 }

// rank counts from 1, and is 0 for a letter that is not among them.
func rank(letters []rune, letter rune) int {
	if i, found := slices.BinarySearch(letters, letter); found {
		return i + 1
	}
	return 0
}

// Code is a letter's pattern in a slot, all 0 for one that is not in the alphabet.
func (a Alphabet) Code(letter rune) string { return string(a.appendCode(nil, letter)) }

func (a Alphabet) appendCode(code []byte, letter rune) []byte {
	for _, class := range [][]rune{a.Consonants, a.Vowels} {
		n := rank(class, letter)
		for bit := bits.Len(uint(len(class))) - 1; bit >= 0; bit-- {
			code = append(code, '0'+byte(n>>bit&1))
		}
	}
	return code
}

// Encode gives the input pattern of a string, which fills the slots from the left.
func (a Alphabet) Encode(item string) (string, error) {
	letters := []rune(item)
	if len(letters) > a.Slots {
		return "", fmt.Errorf("%.40q has %d letters, but the network reads at most %d; set lexicon.length to give it more", item, len(letters), a.Slots)
	}
	var pattern []byte
	for _, letter := range letters {
		if rank(a.Consonants, letter) == 0 && !a.IsVowel(letter) {
			return "", fmt.Errorf("%q has the letter %q, which is not among the lexicon's (%.80s); lexicon.consonants and lexicon.vowels can add it",
				item, letter, string(a.Letters()))
		}
		pattern = a.appendCode(pattern, letter)
	}
	return string(pattern) + strings.Repeat(a.Code(0), a.Slots-len(letters)), nil
}

// Normalise gives one form to spellings that differ only in case, or in how an accent or apostrophe is stored.
func Normalise(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return norm.NFC.String(cases.Lower(language.Und).String(strings.ReplaceAll(text, "’", "'")))
	}
	return strings.ToLower(text)
}

// usualVowels are those of the Latin, Greek and Cyrillic scripts, without their accents.
const usualVowels = "aeiouyæøœıə" + "αεηιουω" + "аеиоуыэюяіє"

func isUsualVowel(letter rune) bool {
	base := []rune(norm.NFD.String(string(letter)))[0]
	return strings.ContainsRune(usualVowels, base) && letter != 'й' && letter != 'ў' // a breve makes these consonants
}

// isSpelling reports whether a character can be part of a word without being named in the alphabet.
func isSpelling(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsMark(r) || r == '\'' || r == '-'
}
