package pronounce

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/agnivade/levenshtein"
	"github.com/google/go-cmp/cmp"

	"example.org/repro/simkernel/rng"
	"example.org/repro/stages/sheet"
)

const small = `;;; a comment
CAT  K AE1 T
KAT  K AE2 T
CAP  K AE1 P
AT  AE1 T
SCAT  S K AE1 T # a remark
ROUTE(2)  R AW1 T
ROUTE  R UW1 T
`

var utf8 = sheet.Format{Encoding: "utf-8"}

func parse(t testing.TB, text string) *Dictionary {
	t.Helper()
	d, err := Parse([]byte(text), utf8)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestLookup(t *testing.T) {
	d := parse(t, small+"IT'S  IH1 T S\nnull N AH L\n")
	for word, want := range map[string]string{
		"cat": "K AE T", "Scat": "S K AE T", "route": "R UW T", "route(2)": "R AW T", "it’s": "IH T S", "NULL": "N AH L", "dog": "",
	} {
		if form, ok := d.Lookup(word); d.Spell(form) != want || ok != (want != "") {
			t.Errorf("%s is %q (%v), want %q", word, form, ok, want)
		}
	}
}

func TestResavedDictionariesAreTheSame(t *testing.T) {
	want := parse(t, small)
	lines := slices.Collect(strings.Lines(small))
	slices.Reverse(lines)
	for name, text := range map[string]string{
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(small, "\n", "\r\n\r\n"),
		"lower case":   strings.ToLower(small),
		"tabs":         strings.ReplaceAll(small, "  ", "\t"),
		"CSV":          strings.ReplaceAll(small, "  ", ",") + ",\n",
		"reversed":     strings.Join(lines, ""),
	} {
		if diff := cmp.Diff(want, parse(t, text), cmp.AllowUnexported(Dictionary{}, entry{}, positional{})); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestBadDictionaries(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "no entries",
		"cat K AE T\ndog\n":                   `line 2: "dog": the phonemes are missing`,
		"at AE T\n\ncat K A T\n":              `line 3: "cat": unknown phoneme "A"`,
		"My dictionary\ncat K AE T\n":         "must start with ;;;",
		"cat K AE T\nd\xe9j\xe0 D EY ZH AA\n": "line 2 is not valid UTF-8",
		"at AE T\nlong" + strings.Repeat(" AA", 41): "limit of 40",
	} {
		if _, err := Parse([]byte(text), utf8); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestProbabilitiesByHand(t *testing.T) {
	d := parse(t, small) // six forms, of which five have a third phoneme
	cat, _ := d.Lookup("cat")
	want := []Probability{{2.0 / 6, 10.0 / 36}, {2.0 / 6, 8.0 / 36}, {3.0 / 5, 11.0 / 25}}
	if got := d.Phonemes(cat); !slices.Equal(got, want) {
		t.Errorf("phonemes %v, want %v", got, want)
	}
	want = []Probability{{2.0 / 6, 8.0 / 36}, {1.0 / 5, 5.0 / 25}}
	if got := d.Biphones(cat); !slices.Equal(got, want) || got[1].Relative() != 0.5 {
		t.Errorf("biphones %v, want %v", got, want)
	}
	if beyond := d.Phonemes(cat + cat)[5]; beyond.Relative() != 0 {
		t.Errorf("past the longest word: %v", beyond)
	}
}

// checkNeighbours compares with the edit distance to every form.
func checkNeighbours(t *testing.T, d *Dictionary, stimuli []Form) {
	t.Helper()
	forms, total := slices.Sorted(maps.Keys(d.spellings)), 0
	for _, f := range stimuli {
		var got, want []Form
		for _, other := range forms {
			if max(len(f)-len(other), len(other)-len(f)) <= 1 && levenshtein.ComputeDistance(string(f), string(other)) == 1 {
				want = append(want, other)
			}
		}
		for _, n := range d.Neighbours(f) {
			got = append(got, n.Form)
			without := func(f Form) Form { return f[:n.Position] + f[n.Position+1:] }
			if n.Change == Replaced && without(f) != without(n.Form) ||
				n.Change == Added && f != without(n.Form) || n.Change == Removed && without(f) != n.Form {
				t.Errorf("%v: wrong change %+v", f, n)
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%v has the neighbours %v, want %v", f, got, want)
		}
		total += len(want)
	}
	if total < len(stimuli) {
		t.Errorf("only %d neighbours were compared", total)
	}
}

func TestNeighboursAgreeWithBruteForce(t *testing.T) {
	random := rng.Stream(1, "dictionary")
	draw := func() Form { // few phonemes, so that doubled ones are common
		form := make([]byte, 1+random.IntN(7))
		for i := range form {
			form[i] = []byte{0, 8, 26, byte(len(arpabet.Symbols) - 1)}[random.IntN(4)]
		}
		return Form(form)
	}
	var text strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&text, "w%d %v\n", i, arpabet.Spell(draw()))
	}
	stimuli := make([]Form, 300)
	for i := range stimuli {
		stimuli[i] = draw()
	}
	checkNeighbours(t, parse(t, text.String()), stimuli)
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(small))
	f.Add([]byte("(1) AA\na(-1),b\n\"x()\";zh0"))
	f.Fuzz(func(t *testing.T, data []byte) {
		d, err := Parse(data, utf8)
		if err != nil {
			return
		}
		for word, variants := range d.entries {
			e := variants[0]
			again, err := d.ParseForm(d.Spell(e.form))
			if _, listed := d.Spelling(e.form); d.Notation == ARPAbet && again != e.form || !listed {
				t.Fatalf("%q: %v reads back as %v, error %v", word, e.form, again, err)
			}
			for _, p := range append(d.Phonemes(e.form), d.Biphones(e.form)...) {
				if !(0 < p.Value && p.Value <= 1) {
					t.Fatalf("%q has the probability %v", word, p)
				}
			}
		}
	})
}
