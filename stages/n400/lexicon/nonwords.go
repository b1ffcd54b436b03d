package lexicon

import (
	"math/rand/v2"
	"slices"

	"example.org/repro/simkernel/rng"
	"example.org/repro/stages/n400/n400rows"
	"example.org/repro/stages/wordlist"
)

// patience is how many draws in a row may give nothing new before a list is taken to have no more nonwords.
const patience = 2000

// missingNonwords generates the types of nonword that a list lacks. A pseudoword is a word with one letter replaced
// by another of its class, such that each pair of adjacent letters occurs in some word. An illegal string is a word's
// letters in an order that has a pair which no word has.
func (p Params) missingNonwords(list wordlist.List, alphabet wordlist.Alphabet) []wordlist.Entry {
	var words [][]rune
	taken, given, usual := map[string]bool{}, map[n400rows.Type]bool{}, letterPairs{}
	for _, word := range list.LeftOut {
		taken[word] = true
	}
	for _, e := range list.Entries {
		taken[e.Item], given[e.Type] = true, true
		if e.Type == n400rows.Word {
			words = append(words, []rune(e.Item))
			usual.add([]rune(e.Item))
		}
	}
	var made []wordlist.Entry
	for _, typ := range []n400rows.Type{n400rows.Pseudoword, n400rows.Illegal} {
		if given[typ] || len(words) == 0 {
			continue
		}
		stream := rng.Stream(uint64(p.Seed), "items/"+string(typ))
		for count, misses := 0, 0; count < p.Nonwords && misses < patience; misses++ {
			letters := slices.Clone(words[stream.IntN(len(words))])
			if typ == n400rows.Pseudoword {
				replaceOne(letters, alphabet, stream)
			} else {
				stream.Shuffle(len(letters), func(i, j int) { letters[i], letters[j] = letters[j], letters[i] })
			}
			if item := string(letters); !taken[item] && usual.hasAll(letters) == (typ == n400rows.Pseudoword) {
				made, taken[item] = append(made, wordlist.Entry{Item: item, Type: typ}), true
				count, misses = count+1, 0
			}
		}
	}
	return made
}

func replaceOne(letters []rune, alphabet wordlist.Alphabet, stream *rand.Rand) {
	i, class := stream.IntN(len(letters)), alphabet.Consonants
	if alphabet.IsVowel(letters[i]) {
		class = alphabet.Vowels
	}
	letters[i] = class[stream.IntN(len(class))]
}

// letterPairs is a set of adjacent letters. The start and the end of a word count as the letter 0.
type letterPairs map[[2]rune]bool

func pairsOf(word []rune) [][2]rune {
	pairs := make([][2]rune, len(word)+1)
	for i, letter := range word {
		pairs[i][1], pairs[i+1][0] = letter, letter
	}
	return pairs
}

func (set letterPairs) add(word []rune) {
	for _, pair := range pairsOf(word) {
		set[pair] = true
	}
}

func (set letterPairs) hasAll(word []rune) bool {
	return !slices.ContainsFunc(pairsOf(word), func(pair [2]rune) bool { return !set[pair] })
}
