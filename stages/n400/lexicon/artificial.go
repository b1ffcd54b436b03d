package lexicon

import (
	"example.org/repro/pipeline/stage"
	"example.org/repro/simkernel/rng"
	"example.org/repro/stages/n400/n400rows"
	"example.org/repro/stages/wordlist"
)

// maxStrings bounds the strings with one vowel, which are all listed before some are drawn.
const maxStrings = 1_000_000

// stringsPerPosition counts the strings that have their one vowel at a given position, up to maxStrings.
func stringsPerPosition(a wordlist.Alphabet) int {
	count := len(a.Vowels)
	for range a.Slots - 1 {
		count = min(count*len(a.Consonants), maxStrings)
	}
	return count
}

func (p Params) checkArtificial(a wordlist.Alphabet) error {
	if a.Slots < 3 {
		return stage.Invalid("lexicon.length", "without lexicon.file an item needs at least 3 letters, to have a vowel in the middle")
	}
	perPosition := stringsPerPosition(a)
	if perPosition*a.Slots > maxStrings {
		return stage.Invalid("lexicon.length", "%d consonants and %d vowels make more than the limit of %d strings of %d letters; use fewer, or lexicon.file",
			len(a.Consonants), len(a.Vowels), maxStrings, a.Slots)
	}
	switch wordlike, others := perPosition*(a.Slots-2), perPosition*2; {
	case p.Words > wordlike:
		return stage.Invalid("lexicon.words", "%d is more than the %d strings that %d consonants and %d vowels make with a vowel in the middle",
			p.Words, wordlike, len(a.Consonants), len(a.Vowels))
	case p.Acronyms > others:
		return stage.Invalid("lexicon.acronyms", "%d is more than the %d strings that have their vowel at an end", p.Acronyms, others)
	case p.Words+p.Acronyms > wordlist.MaxItems:
		return stage.Invalid("lexicon.words", "with the acronyms, %d are more than the limit of %d", p.Words+p.Acronyms, wordlist.MaxItems)
	}
	return nil
}

// artificial makes the paper's lexicon from all strings with exactly one vowel. Those with a consonant at both ends
// are words or pseudowords, the others acronyms or illegal strings.
func (p Params) artificial(a wordlist.Alphabet) []wordlist.Entry {
	var wordlike, others []string
	for position := range a.Slots {
		if position == 0 || position == a.Slots-1 {
			others = append(others, withVowelAt(a, position)...)
		} else {
			wordlike = append(wordlike, withVowelAt(a, position)...)
		}
	}
	return append(
		p.deal(wordlike, p.Words, n400rows.Word, n400rows.Pseudoword),
		p.deal(others, p.Acronyms, n400rows.Acronym, n400rows.Illegal)...,
	)
}

func withVowelAt(a wordlist.Alphabet, position int) []string {
	strings := []string{""}
	for slot := range a.Slots {
		letters := a.Consonants
		if slot == position {
			letters = a.Vowels
		}
		var longer []string
		for _, start := range strings {
			for _, letter := range letters {
				longer = append(longer, start+string(letter))
			}
		}
		strings = longer
	}
	return strings
}

// deal shuffles the strings, and makes so many of them known and the next ones nonwords.
func (p Params) deal(strings []string, count int, known, nonword n400rows.Type) []wordlist.Entry {
	order := rng.Stream(uint64(p.Seed), "items/"+string(known)).Perm(len(strings))
	entries := make([]wordlist.Entry, min(len(strings), count+p.Nonwords))
	for i := range entries {
		entries[i] = wordlist.Entry{Item: strings[order[i]], Type: nonword}
		if i < count {
			entries[i].Type = known
		}
	}
	return entries
}
