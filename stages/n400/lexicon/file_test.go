package lexicon_test

import (
	"bytes"
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"example.org/repro/stages/internal/stagetest"
	"example.org/repro/stages/n400/lexicon"
	"example.org/repro/stages/n400/n400rows"
)

func TestLetterCodeOfAList(t *testing.T) {
	for _, c := range []struct {
		set  set
		want map[string]string
	}{
		// Consonants b, d, t take two units, and so do the vowels a, é.
		{set{"lexicon.file": "Bat\nde\u0301\nA\n"}, map[string]string{"bat": "0100 0001 1100", "dé": "1000 0010 0000", "a": "0001 0000 0000"}},
		{set{"lexicon.file": "МОЙ\nдом\n"}, map[string]string{"мой": "110 001 100", "дом": "010 001 110"}},
		{set{"lexicon.file": "ΩΣ\n"}, map[string]string{"ως": "01 10"}},
		{set{"lexicon.file": "אב\nבא\n"}, map[string]string{"אב": "01 10"}},
		{set{"lexicon.file": "cwm\n", "lexicon.vowels": "w"}, map[string]string{"cwm": "010 001 100"}},
		{set{"lexicon.file": "by\n", "lexicon.consonants": "y3", "lexicon.length": "3"}, map[string]string{"by": "10 11 00"}},
		{set{"lexicon.file": "NA\nnan\nnull\ni’m\n"}, map[string]string{"na": "10000 00001 00000 00000", "i'm": "00010 00100 01100 00000"}},
	} {
		items := byName(itemsOf(t, c.set))
		for name, want := range c.want {
			if got := items[name].Input; got != strings.ReplaceAll(want, " ", "") {
				t.Errorf("%v: %s has the input %q, want %s", c.set, name, got, want)
			}
		}
	}
}

const cleanList = `item,type,frequency,features
cat,word,1200.5,has fur; purrs
dog,word,30,has fur; barks
tv,acronym,0,is a thing
dat,pseudoword,,
`

func TestFeaturesAndFrequencies(t *testing.T) {
	run := stagetest.Start(t, set{"lexicon.file": cleanList}, lexicon.Stage)
	var features []string
	for _, f := range stagetest.Rows(t, run, n400rows.Features) {
		features = append(features, f.Feature)
	}
	if want := []string{"barks", "has fur", "is a thing", "purrs"}; !cmp.Equal(features, want) {
		t.Errorf("the features are %q", features)
	}
	items := byName(stagetest.Rows(t, run, n400rows.Items))
	mean := (math.Log(2+1200.5/30) + math.Log(3) + math.Log(2)) / 3
	for name, want := range map[string]struct {
		meaning string
		weight  float64
	}{"cat": {"0101", math.Log(2+1200.5/30) / mean}, "dog": {"1100", math.Log(3) / mean}, "tv": {"0010", math.Log(2) / mean}, "dat": {}} {
		if got := items[name]; got.Meaning != want.meaning || !(math.Abs(float64(got.LossWeight)-want.weight) < 1e-6) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}

	file := "item,frequency,features\ncat,3,fur purrs\ndog,1,fur\n"
	for weighting, want := range map[string]float32{"linear": 1.5, "none": 1} {
		cat := itemsOf(t, set{"lexicon.file": file, "lexicon.frequency_weighting": weighting})[0]
		if cat.LossWeight != want || cat.Meaning != "11" {
			t.Errorf("%s: got %+v", weighting, cat)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := stagetest.Start(t, set{"lexicon.file": cleanList}, lexicon.Stage).Tables
	for _, file := range []string{
		"\ufeff" + strings.ReplaceAll(cleanList, "\n", "\r\n\r\n"),
		"My stimuli\n\n" + strings.ToUpper(strings.ReplaceAll(cleanList, ",", "\t")),
		strings.Replace(cleanList, "pseudoword,,", "pseudoword,NA,NA", 1),
		" Features ;Item;Frequency;Type\n;dat;;pseudoword\nis a thing;TV;0;Acronym\nbarks | has  fur;dog;30;word\npurrs|has fur;cat;1.200,5;word\n",
	} {
		if got := stagetest.Start(t, set{"lexicon.file": file}, lexicon.Stage).Tables; !cmp.Equal(got, want, cmp.Comparer(bytes.Equal)) {
			t.Errorf("%q gives other tables than the clean file", file)
		}
	}
}

func TestGeneratedNonwords(t *testing.T) {
	const words = "bat bad bag cat cap map mad tap tag pit pig big dig dip sat sip"
	legal := func(item string) bool {
		padded, corpus := " "+item+" ", " "+words+" "
		for i := range len(padded) - 1 {
			if !strings.Contains(corpus, padded[i:i+2]) {
				return false
			}
		}
		return true
	}
	file := strings.ReplaceAll(words, " ", "\n")
	items := itemsOf(t, set{"lexicon.file": file, "lexicon.nonwords": "10"})
	if got := countTypes(items); got != [4]int{16, 0, 10, 10} {
		t.Errorf("the types number %v", got)
	}
	for _, item := range items {
		if legal(item.Item) == (item.Type == n400rows.Illegal) || item.Type == n400rows.Pseudoword && item.Neighbours == 0 {
			t.Errorf("%+v is not what its type says", item)
		}
	}
	for want, s := range map[[4]int]set{
		{16, 0, 0, 0}: {"lexicon.file": file, "lexicon.nonwords": "0"},
		{1, 0, 0, 1}:  {"lexicon.file": "at"},
		{1, 0, 1, 1}:  {"lexicon.file": "item,type\nat,word\nut,pseudoword"},
		{0, 1, 0, 0}:  {"lexicon.file": "item,type\ntv,acronym"},
	} {
		if got := countTypes(itemsOf(t, s)); got != want {
			t.Errorf("%v: the types number %v, want %v", s, got, want)
		}
	}
}

func TestAddingAWordKeepsTheOthersMeanings(t *testing.T) {
	before, after := byName(itemsOf(t, set{"lexicon.file": "cat\ndog"})), byName(itemsOf(t, set{"lexicon.file": "ant\ncat\ndog"}))
	if before["dog"].Meaning != after["dog"].Meaning || before["dog"].Meaning == before["cat"].Meaning {
		t.Errorf("dog meant %s, and now %s", before["dog"].Meaning, after["dog"].Meaning)
	}
}

var badLists = map[string]string{
	"":                                "empty",
	"item\n":                          "no word or acronym",
	"item,type\nzzt,illegal":          "no word or acronym",
	"cat\ndog\nCat":                   `line 3: "Cat" is already on line 1`,
	"Words\ncat":                      `line 1: "Words" could be a header`,
	"my list\ncat":                    `line 1: "my list" is more than one word`,
	"cat\nmp3":                        `line 2: "mp3" has a character that is not a letter`,
	"cat\n---":                        `line 2: "---" has no letter`,
	"cat\ncaf\xe9":                    "line 2 is not valid UTF-8",
	"cat\n" + strings.Repeat("a", 25): "line 2",
	"item,type\n,word":                "the item is missing",
	"item,type\ncat,noun":             `line 2: the type of "cat" is "noun"`,
	"item,type\ncat,word\ndog":        `line 3: the type of "dog" is ""`,
	"item,frequency\ncat,1\ndog,":     `line 3: "dog" has no frequency`,
	"item,frequency\ncat,-1":          "line 2: the frequency -1",
	"item,features\ncat,fur\ndog,":    `line 3: "dog" has no features`,
	"item,type,features\na,word,x\nb,illegal,y": `line 3: "b" has features`,
}

func TestBadListsAreRefusedBeforeAnyWork(t *testing.T) {
	for file, want := range badLists {
		stagetest.Refuses(t, set{"lexicon.file": file}, lexicon.Stage, "lexicon.file: ", want)
	}
	stagetest.Refuses(t, set{"lexicon.file": "at\ncat", "lexicon.length": "2"}, lexicon.Stage, "line 2", "lexicon.length")
	stagetest.Refuses(t, set{"lexicon.file": cleanList, "lexicon.frequency_weighting": "linear"}, lexicon.Stage, "line 4", "never be trained")
}

// Whatever passes validation must give a usable lexicon.
func FuzzWordList(f *testing.F) {
	f.Add(cleanList)
	f.Add("МОЙ\nde\u0301\ni’m\nİ\n")
	for file := range badLists {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file string) {
		s := set{"lexicon.file": file, "lexicon.nonwords": "3"}
		if stagetest.Validate(s, lexicon.Stage) != nil {
			return
		}
		items, inputs := itemsOf(t, s), map[string]bool{}
		for _, item := range items {
			usable := utf8.ValidString(item.Item) && len(item.Input) == len(items[0].Input) && strings.Contains(item.Input, "1") && !inputs[item.Input]
			if !usable || item.Type.Trained() && !(item.LossWeight > 0 && strings.Contains(item.Meaning, "1")) {
				t.Errorf("unusable item %+v", item)
			}
			inputs[item.Input] = true
		}
	})
}
