package wordlist_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/stage"
	"example.org/repro/stages/wordlist"
)

type option func(*wordlist.Source)

func keepCase(s *wordlist.Source) { s.KeepCase = true }
func sum(s *wordlist.Source)      { s.Sum = true }
func lenient(s *wordlist.Source)  { s.Lenient = true }
func top(n int) option            { return func(s *wordlist.Source) { s.MostFrequent = n } }
func columns(c ...string) option  { return func(s *wordlist.Source) { s.Format.Columns = c } }
func norms(file string) option {
	return func(s *wordlist.Source) { s.Norms.File = stage.File{Given: true, Data: []byte(file)} }
}

func load(file string, options ...option) (wordlist.List, error) {
	s := param.Defaults[wordlist.Source]("")
	s.File = stage.File{Given: true, Data: []byte(file)}
	for _, set := range options {
		set(&s)
	}
	_, list, err := s.Load()
	return list, err
}

// describe gives each item with its frequency and its features, if it has any.
func describe(list wordlist.List) string {
	var entries []string
	for _, e := range list.Entries {
		text := e.Item
		if list.HasFrequency {
			text += fmt.Sprint("=", e.Frequency)
		}
		if len(e.Features) > 0 {
			text += "(" + strings.Join(slices.Sorted(slices.Values(e.Features)), "+") + ")"
		}
		entries = append(entries, text)
	}
	return strings.Join(entries, " ")
}

const (
	features = "item,features\n"
	perClass = "item,#class,frequency\nfish,noun,40.5\nfish,verb,6.5\ndog,noun,13\n"
)

func TestListsGiveTheirRightValues(t *testing.T) {
	const pets = "cat(has fur+purrs) dog(barks+has fur)"
	for _, c := range []struct {
		file, want string
		options    []option
	}{
		{features + "cat,1 0 1 0\ndog,\"[0, 1, 1, 0]\"\nhen,0001", "cat(bit 1+bit 3) dog(bit 2+bit 3) hen(bit 4)", nil},
		{features + "cat,1 5\ndog,5 17", "cat(1+5) dog(17+5)", nil},
		{features + "cat,\"['has fur', 'purrs']\"\ndog,\"['barks', 'has fur']\"", pets, nil},
		{features + `cat,"c(""has fur"", ""purrs"")"` + "\ndog,has fur", "cat(has fur+purrs) dog(has fur)", nil},
		{features + "saw,\"cuts, shapes; is sharp\"\naxe,is sharp; legs:0", "axe(is sharp+legs:0) saw(cuts, shapes+is sharp)", nil},
		{features + "cat,has fur\ndog,has fur\ncat,purrs\ndog,barks", pets, nil},
		{"item,frequency,features\ncat,7,has fur\ncat,7,purrs", "cat=7(has fur+purrs)", nil},
		{"cat\ndog", pets, []option{norms(features + "CAT,has fur\nCAT,purrs\nDOG,has fur\nDOG,barks\nHEN,lays eggs")}},
		{perClass, "dog=13 fish=47", []option{sum}},
		{"Word,Count,Type\ncat,410,Noun", "cat=410", []option{columns("item=Word", "frequency=Count", "type=")}},
		{"İL\nEL\nKIZ", "el il kız", nil},
		{"IL\nEL", "el il", nil},
		{"Sip\nsip\nkap", "Sip kap sip", []option{keepCase}},
		{"item,type\nit,word\nIT,acronym", "IT it", []option{keepCase}},

		// Stored runs keep the readings that they were made with.
		{features + "cat,1 0\ndog,NA\nhen,\"a, b; c\"", "cat(1 0) dog(na) hen(a+b+c)", []option{lenient}},
		{"target\nİL", "i\u0307l target", []option{lenient}},
		{features + "cat,", "cat", []option{lenient}},
	} {
		if list, err := load(c.file, c.options...); err != nil || describe(list) != c.want {
			t.Errorf("%q gives %q, %v; want %q", c.file, describe(list), err, c.want)
		}
	}
}

func TestDoubtfulListsAreRefused(t *testing.T) {
	for file, want := range map[string][]string{
		features + "cat,fur:0.9;purrs:0.5\ndog,fur:0.8":       {"line 2", "line 3", "no weights"},
		features + "cat,fur (12);purrs (3)":                   {"no weights"},
		features + "cat,\"{'fur': 1}\"":                       {"no weights"},
		features + "cat,0.2 -0.4\ndog,0.1 0.9":                {"no weights"},
		features + "cat,0 2 0 1":                              {"no weights"},
		features + "cat,1010\ndog,110":                        {"line 3", "same number of bits"},
		features + "cat,fur; purrs\ndog,\"fur, barks\"":       {"line 3", "one feature or several"},
		features + "cat,has fur\ncat,purrs\ndog,a\nhen,b":     {"line 2", "one feature or several"},
		features + "cat,fur; purrs\ndog,NA\nhen,NA":           {`"dog" has no features`, `"hen" has no features`},
		features + "cat,\ndog,":                               {"the column features is empty"},
		perClass:                                              {"line 3", "lexicon.sum_frequencies = true"},
		"item,frequency\nfish,5\nfish,5":                      {"lexicon.sum_frequencies"},
		"Sip\nsip\nkap":                                       {"lexicon.keep_case = true"},
		"item,type\nit,word\nIT,acronym":                      {"cannot tell them apart"},
		"Word,Letters,Count,PerMillion\ncat,3,410,8.2":        {`columns = ["item=Word", "frequency=PerMillion"]`},
		"item,type,frequency\nmp3,word,1\na,noun,1\nb,word,x": {"3 faults", "line 2", "line 3", "line 4"},
	} {
		_, err := load(file)
		for _, part := range want {
			if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "remove") {
				t.Errorf("%q: got %v, want %q", file, err, part)
			}
		}
	}
}

func TestMostFrequent(t *testing.T) {
	const file = "item,frequency\nfish,4\na priori,90\nmp3,80\nhen,7\nFish,4\ncat,7\nr2d2,1\nant,NA\ndog,50\n"
	list, err := load(file, top(3), sum)
	notes := strings.Join(list.Notes, "\n")
	if describe(list) != "cat=7 dog=50 fish=8" || err != nil || !slices.Contains(list.LeftOut, "hen") {
		t.Errorf("got %q, %v, without %q", describe(list), err, list.LeftOut)
	}
	for _, part := range []string{`3 most frequent of 8 words, down to "cat"`, "1 more", `"a priori"`, `"mp3"`} {
		if !strings.Contains(notes, part) || strings.Contains(notes, "r2d2") {
			t.Errorf("want %q in the notes:\n%s", part, notes)
		}
	}
	if list, err = load(file, top(3), sum, norms(features+"hen,a\ncat,b\n")); describe(list) != "cat=7(b) hen=7(a)" || err != nil {
		t.Errorf("with norms: %q, %v", describe(list), err)
	}
}

func TestLongListsNameTheSetting(t *testing.T) {
	if _, err := load(longList(wordlist.MaxItems+1), columns("item")); err == nil || !strings.Contains(err.Error(), "limit of 20000; lexicon.most_frequent") {
		t.Error(err)
	}
}

func TestWeightsDoNotDependOnTheUnit(t *testing.T) {
	weights := func(w wordlist.Weighting, unit float64) []float32 {
		return w.Weights([]wordlist.Entry{{Frequency: 100 * unit}, {Frequency: 10 * unit}, {Frequency: unit}, {}}, true)
	}
	rule := param.Defaults[wordlist.Weighting]("")
	for _, unit := range []float64{1, 0.001, 1 / 51.0, 1e6} {
		for i, got := range weights(rule, unit) {
			want := 4 * math.Log([]float64{102, 12, 3, 2}[i]) / math.Log(102*12*3*2)
			if got != float32(want) {
				t.Errorf("in units of %v, weight %d is %v, want %v", unit, i, got, want)
			}
		}
	}
	rule.Unit = new(1.0)
	if got, want := weights(rule, 0.001)[0], 4*math.Log(2.1)/math.Log(2.1*2.01*2.001*2); got != float32(want) {
		t.Errorf("with a fixed unit the weight is %v, want %v", got, want)
	}
	list, err := load("item,Zipf\ncat,4.5", columns("frequency=Zipf"))
	if err != nil || rule.Check(list) == nil {
		t.Errorf("logarithms are taken twice; error %v", err)
	}
}

// longList has 35 columns, and items that are numbers written with letters.
func longList(rows int) string {
	var file strings.Builder
	file.WriteString("item,frequency")
	for i := range 33 {
		fmt.Fprintf(&file, ",c%d", i)
	}
	for i := range rows {
		item := strings.Map(func(digit rune) rune { return digit - '0' + 'a' }, fmt.Sprint(i))
		fmt.Fprintf(&file, "\n%s,%d%s", item, i%997, strings.Repeat(",1.25,ab,7", 11))
	}
	return file.String()
}

func BenchmarkMostFrequent(b *testing.B) {
	file, n := longList(140_000), 1000
	for b.Loop() {
		n++ // or the list would be remembered
		if _, err := load(file, top(n), columns("item")); err != nil {
			b.Fatal(err)
		}
	}
}
