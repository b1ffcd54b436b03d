package lexicon_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.org/repro/stages/internal/stagetest"
	"example.org/repro/stages/n400/lexicon"
	"example.org/repro/stages/n400/n400rows"
)

type set = stagetest.Set

func itemsOf(t *testing.T, s set) []n400rows.Item {
	t.Helper()
	return stagetest.Rows(t, stagetest.Start(t, s, lexicon.Stage), n400rows.Items)
}

func byName(items []n400rows.Item) map[string]n400rows.Item {
	named := map[string]n400rows.Item{}
	for _, item := range items {
		named[item.Item] = item
	}
	return named
}

func countTypes(items []n400rows.Item) (counts [4]int) {
	for _, item := range items {
		for i, typ := range n400rows.Types {
			if item.Type == typ {
				counts[i]++
			}
		}
	}
	return counts
}

func TestPaperLexicon(t *testing.T) {
	code := strings.NewReplacer("b", "00100", "d", "01000", "g", "01100", "k", "10000", "m", "10100", "s", "11000", "t", "11100",
		"a", "00001", "i", "00010", "o", "00011")
	shape := strings.NewReplacer("b", "C", "d", "C", "g", "C", "k", "C", "m", "C", "s", "C", "t", "C", "a", "V", "i", "V", "o", "V")
	items := itemsOf(t, nil)
	if got := countTypes(items); got != [4]int{62, 15, 85, 279} {
		t.Errorf("the types number %v", got)
	}
	meanings, sizes := map[string]bool{}, map[int]bool{}
	for _, item := range items {
		if item.Input != code.Replace(item.Item) {
			t.Errorf("%s has the input %s", item.Item, item.Input)
		}
		wordlike := item.Type == n400rows.Word || item.Type == n400rows.Pseudoword
		if s := shape.Replace(item.Item); wordlike && s != "CVC" || !wordlike && s != "VCC" && s != "CCV" {
			t.Errorf("%s is of the type %s", item.Item, item.Type)
		}
		switch {
		case item.Type.Trained() && len(item.Meaning) == 50 && item.LossWeight == 1:
			meanings[item.Meaning], sizes[strings.Count(item.Meaning, "1")] = true, true
		case item.Type.Trained() || item.Meaning != "" || item.LossWeight != 0:
			t.Errorf("wrong meaning or weight: %+v", item)
		}
	}
	if want := map[int]bool{3: true, 7: true}; len(meanings) != 77 || !cmp.Equal(sizes, want) {
		t.Errorf("%d different meanings, of the sizes %v", len(meanings), sizes)
	}
}

func TestOtherSplitsAndSizes(t *testing.T) {
	for want, s := range map[[4]int]set{
		{65, 12, 82, 282}:  {"lexicon.words": "65", "lexicon.acronyms": "12"},
		{147, 0, 0, 294}:   {"lexicon.words": "147", "lexicon.acronyms": "0"},
		{62, 15, 20, 20}:   {"lexicon.nonwords": "20"},
		{5, 1, 11, 15}:     {"lexicon.consonants": "p, Q", "lexicon.vowels": "e", "lexicon.length": "4", "lexicon.words": "5", "lexicon.acronyms": "1"},
		{62, 15, 300, 300}: {"lexicon.length": "5"},
	} {
		if got := countTypes(itemsOf(t, s)); got != want {
			t.Errorf("%v: the types number %v, want %v", s, got, want)
		}
	}
}

func TestMeaningsOfEverySizeBetween(t *testing.T) {
	sizes := map[int]bool{}
	for _, item := range itemsOf(t, set{"lexicon.features_between": "true"})[:77] {
		sizes[strings.Count(item.Meaning, "1")] = true
	}
	if want := map[int]bool{3: true, 4: true, 5: true, 6: true, 7: true}; !cmp.Equal(sizes, want) {
		t.Errorf("the sizes are %v", sizes)
	}
}

func TestEveryPossibleMeaningCanBeUsed(t *testing.T) {
	s := set{"lexicon.semantic_units": "6", "lexicon.min_features": "2", "lexicon.max_features": "3", "lexicon.words": "35", "lexicon.acronyms": "0"}
	meanings := map[string]bool{}
	for _, item := range itemsOf(t, s)[:35] {
		meanings[item.Meaning] = true
	}
	if len(meanings) != 15+20 {
		t.Errorf("%d different meanings", len(meanings))
	}
	stagetest.Refuses(t, s.With(set{"lexicon.words": "36"}), lexicon.Stage, "lexicon.semantic_units", "only 35")
}

func TestSeedDecides(t *testing.T) {
	table := func(seed int32) []n400rows.Item {
		return stagetest.Rows(t, stagetest.Run{Seed: seed}.Then(t, nil, lexicon.Stage), n400rows.Items)
	}
	if !cmp.Equal(table(1), table(1)) {
		t.Error("one seed gave two lexicons")
	}
	other, same := byName(table(2)), 0
	for _, item := range table(1)[:65] {
		if other[item.Item].Type == n400rows.Word {
			same++
		}
	}
	if same > 45 { // 29 are expected
		t.Errorf("two seeds share %d of 65 words", same)
	}
}

func TestNeighboursAgainstBruteForce(t *testing.T) {
	for _, s := range []set{nil, {"lexicon.file": "bär\nbar\nbad\nba\nbe\nbars\nöar\n"}} {
		items := itemsOf(t, s)
		for _, item := range items {
			var want int16
			for _, other := range items {
				a, b, differ := []rune(item.Item), []rune(other.Item), 0
				for i := range min(len(a), len(b)) {
					if a[i] != b[i] {
						differ++
					}
				}
				if other.Type.Trained() && len(a) == len(b) && differ == 1 {
					want++
				}
			}
			if item.Neighbours != want {
				t.Errorf("%s has %d neighbours, want %d", item.Item, item.Neighbours, want)
			}
		}
	}
}

func TestPaperLexiconIsASpecialCaseOfAList(t *testing.T) {
	paper := stagetest.Start(t, nil, lexicon.Stage)
	file := "item,type\n"
	for _, item := range stagetest.Rows(t, paper, n400rows.Items) {
		file += item.Item + "," + string(item.Type) + "\n"
	}
	if !bytes.Equal(stagetest.Start(t, set{"lexicon.file": file}, lexicon.Stage).Tables["items"], paper.Tables["items"]) {
		t.Error("the paper's items give another table when they come from a file")
	}
}

func TestImpossibleLexiconsAreRefused(t *testing.T) {
	for want, s := range map[string]set{
		"lexicon.words: 148 is more than the 147":     {"lexicon.words": "148"},
		"lexicon.acronyms: 295 is more than the 294":  {"lexicon.acronyms": "295"},
		"lexicon.length: without lexicon.file":        {"lexicon.length": "2"},
		"more than the limit of 1000000 strings":      {"lexicon.length": "24"},
		"the 0 strings that 7 consonants and 0 vowel": {"lexicon.vowels": ""},
		"'b' is also one of lexicon.consonants":       {"lexicon.vowels": "ab"},
		"lexicon.min_features: 8 is above":            {"lexicon.min_features": "8"},
		"lexicon.max_features: 7 is above":            {"lexicon.semantic_units": "6"},
	} {
		stagetest.Refuses(t, s, lexicon.Stage, want)
	}
}
