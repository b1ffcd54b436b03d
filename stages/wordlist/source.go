// Package wordlist reads a user's word list, and works out the letter code for it or for the paper's lexicon.
package wordlist

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.org/repro/pipeline/stage"
)

// The limits of a lexicon.
const (
	MaxItems    = 20000
	MaxLetters  = 24
	MaxFeatures = 4000
)

// The paper's alphabet and length.
const (
	paperConsonants = "bdgkmst"
	paperVowels     = "aio"
	paperLength     = 3
)

// Source holds the parameters that decide how strings are spelt to the network.
type Source struct {
	File       stage.File `param:"lexicon.file" default:"" source:"setting" doc:"Your own words instead of the paper's artificial ones: a plain list, or a CSV or TSV file with the column item and optionally type, frequency and features."`
	Consonants string     `param:"lexicon.consonants" default:"auto" source:"reading" doc:"The consonants, written in a row. auto is bdgkmst. With lexicon.file, every letter of the list that is not a vowel is a consonant too."`
	Vowels     string     `param:"lexicon.vowels" default:"auto" source:"reading" doc:"The vowels, written in a row; they have input units of their own. auto is aio, or with lexicon.file the list's Latin, Greek and Cyrillic vowels, with y and accented ones."`
	Length     *int       `param:"lexicon.length" default:"auto" range:"[1,24]" source:"stated" doc:"The letter slots of the input. auto is 3, or with lexicon.file the length of the longest item. Shorter items leave the last slots empty."`
}

// Load returns the alphabet, and the list if there is a file.
func (s Source) Load() (Alphabet, List, error) {
	consonants, vowels := named(s.Consonants), named(s.Vowels)
	a := Alphabet{Consonants: consonants, Vowels: vowels, Slots: paperLength}
	var list List
	if s.File.Given {
		var err error
		if list, err = parse(s.File.Data, a.Letters()); err != nil {
			return a, list, &stage.ParamError{Key: "lexicon.file", Err: err}
		}
		a = a.extend(list.Entries, isAuto(s.Vowels))
	} else {
		if isAuto(s.Consonants) {
			a.Consonants = []rune(paperConsonants)
		}
		if isAuto(s.Vowels) {
			a.Vowels = []rune(paperVowels)
		}
	}
	if i := slices.IndexFunc(a.Consonants, a.IsVowel); i >= 0 {
		return a, list, stage.Invalid("lexicon.vowels", "%q is also one of lexicon.consonants (%s)", a.Consonants[i], string(a.Consonants))
	}
	if s.Length != nil {
		a.Slots = *s.Length
	}
	for _, e := range list.Entries {
		if letters := utf8.RuneCountInString(e.Item); letters > a.Slots {
			return a, list, stage.Invalid("lexicon.file", "line %d: %q has %d letters, but lexicon.length is %d", e.Line, e.Item, letters, a.Slots)
		}
	}
	return a, list, nil
}

func isAuto(letters string) bool { return strings.EqualFold(letters, "auto") }

// named gives the letters that a parameter lists, with or without commas and spaces between them.
func named(letters string) []rune {
	if isAuto(letters) {
		return nil
	}
	return sortedSet(slices.DeleteFunc([]rune(Normalise(letters)), func(r rune) bool { return r == ',' || !unicode.IsGraphic(r) || unicode.IsSpace(r) }))
}

func sortedSet(letters []rune) []rune {
	slices.Sort(letters)
	return slices.Compact(letters)
}

// extend adds the letters that the entries use, and makes room for the longest.
func (a Alphabet) extend(entries []Entry, guessVowels bool) Alphabet {
	known := map[rune]bool{}
	for _, letter := range a.Letters() {
		known[letter] = true
	}
	a.Slots = 0
	for _, e := range entries {
		a.Slots = max(a.Slots, utf8.RuneCountInString(e.Item))
		for _, letter := range e.Item {
			switch {
			case known[letter]:
			case guessVowels && isUsualVowel(letter):
				a.Vowels = append(a.Vowels, letter)
			default:
				a.Consonants = append(a.Consonants, letter)
			}
			known[letter] = true
		}
	}
	a.Consonants, a.Vowels = sortedSet(a.Consonants), sortedSet(a.Vowels)
	return a
}
