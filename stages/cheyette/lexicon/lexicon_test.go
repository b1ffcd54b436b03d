package lexicon

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.org/repro/stages/cheyette/cheyrows"
	"example.org/repro/stages/internal/stagetest"
)

func TestThePapersLexicon(t *testing.T) {
	words := stagetest.Rows(t, stagetest.Start(t, nil, Stage), cheyrows.Words)
	cells, codes, meanings, primes := map[string]int{}, map[byte]string{}, map[string]bool{}, map[string]cheyrows.Word{}
	for _, w := range words {
		cells[fmt.Sprint(w.Rich, strings.Count(w.Meaning, "1"), len(w.Meaning), w.Frequent, w.Weight)]++
		meanings[w.Meaning], primes[w.Associates] = true, w
		if !regexp.MustCompile(`^[^aeiou][aeiou][^aeiou]$`).MatchString(w.Item) || len(w.Input) != 24 {
			t.Fatalf("%+v", w)
		}
		for slot, letter := range []byte(w.Item) {
			code := w.Input[8*slot:][:8]
			if known := codes[letter]; strings.Count(code, "1") != 2 || known != "" && known != code {
				t.Errorf("%c in %s is %s, and elsewhere %s", letter, w.Item, code, known)
			}
			codes[letter] = code
		}
	}
	if got := fmt.Sprint(cells); got != "map[false 3 70 false 1:44 false 3 70 true 5:44 true 6 70 false 1:44 true 6 70 true 5:44]" {
		t.Error(got)
	}
	distinct := map[string]bool{}
	for _, code := range codes {
		distinct[code] = true
	}
	if len(distinct) != 15 || len(meanings) != 176 {
		t.Errorf("%d letter codes and %d meanings", len(distinct), len(meanings))
	}
	for _, w := range words {
		var neighbours int16
		for _, other := range words {
			if len(slices.DeleteFunc([]int{0, 1, 2}, func(i int) bool { return w.Item[i] == other.Item[i] })) == 1 {
				neighbours++
			}
		}
		if prime := primes[w.Item]; prime.Weight != w.Weight || prime.Item == w.Item || neighbours != w.Neighbours {
			t.Errorf("%+v has %d neighbours, and is the associate of %+v", w, neighbours, prime)
		}
	}
}

func TestAListsFrequenciesFeaturesAndAssociates(t *testing.T) {
	for _, cats := range []string{`Dog; mouse;cheese`, `dog mouse cheese`, `"dog, mouse, cheese"`, `"['mouse', 'dog', 'cheese']"`, `"c(""dog"", ""mouse"", ""cheese"")"`} {
		run := stagetest.Start(t, stagetest.Set{"lexicon.frequency_weighting": "linear", "lexicon.file": "item,type,frequency,features,associates\n" +
			"cat,word,6,fur;purrs;pet," + cats + "\ndog,word,2,fur;pet,cat\nmouse,word,1,fur,NA\ncot,word,3,bed,\ndat,pseudoword,,,\n"}, Stage)
		var got []string
		for _, w := range stagetest.Rows(t, run, cheyrows.Words) {
			got = append(got, fmt.Sprintf("%s %s %.2f %v %v [%s] %d %d", w.Item, w.Meaning, w.Weight, w.Frequent, w.Rich, w.Associates, w.Neighbours, strings.Count(w.Input, "1")))
		}
		want := []string{
			"cat 0111 2.00 true true [dog mouse] 1 6", "cot 1000 1.00 true false [] 1 6", "dog 0110 0.67 false true [cat] 0 6", "mouse 0100 0.33 false false [] 0 10",
		}
		if !slices.Equal(got, want) || len(run.Notes) != 1 || !strings.Contains(run.Notes[0], "cheese") {
			t.Errorf("%s gives %q, with the notes %q", cats, got, run.Notes)
		}
	}
}

func TestALargeAlphabetWidensTheSlots(t *testing.T) {
	letters := strings.Split("abcdefghijklmnopqrstuvwxyzäöü", "")
	inputs := map[string]bool{}
	for _, w := range stagetest.Rows(t, stagetest.Start(t, stagetest.Set{"lexicon.file": "item\n" + strings.Join(letters, "\n")}, Stage), cheyrows.Words) {
		if inputs[w.Input] = true; len(w.Input) != 9 || w.Frequent || w.Associates != "" {
			t.Errorf("%+v", w)
		}
	}
	if len(inputs) != 29 {
		t.Errorf("%d patterns", len(inputs))
	}
}

func TestRefusals(t *testing.T) {
	var long strings.Builder
	for i := range mostWords + 1 {
		fmt.Fprintf(&long, "%c%c%c\n", 'a'+i%26, 'a'+i/26%26, 'a'+i/676)
	}
	stagetest.Refuses(t, stagetest.Set{"lexicon.file": long.String()}, Stage, "at most 1000", "lexicon.most_frequent")
	stagetest.Refuses(t, stagetest.Set{"lexicon.file": "item,associates\ncat,dog:0.6\ndog,cat:0.7\n"}, Stage, "dog:0.6", "without strengths")
	stagetest.Refuses(t, stagetest.Set{"cheyette.words": "501"}, Stage, "only 500")
	stagetest.Refuses(t, stagetest.Set{"lexicon.length": "2"}, Stage, "3 letters")
}
