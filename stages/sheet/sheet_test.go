package sheet_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.org/repro/stages/sheet"
)

var words = request("word", "word_type?")

// request takes roles, of which the optional ones end in a question mark.
func request(roles ...string) sheet.Request {
	q := sheet.Request{Section: "list", Format: sheet.Format{Encoding: "utf-8"}}
	for _, role := range roles {
		name, optional := strings.CutSuffix(role, "?")
		q.Roles = append(q.Roles, sheet.Role{Name: name, Required: !optional})
	}
	return q
}

func read(data string) (string, error) { return readAs(data, words) }

func readAs(data string, q sheet.Request) (string, error) {
	s, err := sheet.Read([]byte(data), q)
	if err != nil {
		return "", err
	}
	var rows []string
	for _, r := range s.Rows {
		rows = append(rows, strings.TrimSuffix(r.Get("word")+"/"+r.Get("word_type"), "/"))
	}
	return strings.Join(rows, " "), nil
}

func utf16(text string, order unicode.Endianness) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "word,word_type\ncat,noun\nété,other\n"
	for want, files := range map[string][]string{
		"cat/noun été/other": {
			clean, "\ufeff" + clean, strings.TrimSpace(clean), clean + "word,word_type\n",
			utf16(clean, unicode.LittleEndian), utf16(clean, unicode.BigEndian),
			strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"),
			strings.ReplaceAll(clean, ",", ";"), strings.ReplaceAll(clean, ",", "\t"), strings.ReplaceAll(clean, ",", "|"),
			"sep=;\n" + strings.ReplaceAll(clean, ",", ";"),
			"\"Best\" words, by me, today\nExported,today\n,\n" + clean,
			strings.ReplaceAll(clean, "\n", ",,\n,,,\n\n"), strings.ReplaceAll(clean, "é", "e\u0301"),
			" WORD\u00a0; Word Type \n cat\u00a0; \"noun\" \n\"été\" ;other\u200b\n",
			"word_type,word\nnoun,cat\n# a remark\nother,été\n",
			"\"\",\"word\",\"word_type\"\n\"1\",\"cat\",\"noun\"\n\"2\",\"été\",\"other\"\n",
			"word,notes,word_type\ncat,\"two\nlines\",noun\nété,5\" nail,other\n",
		},
		"cat dog": {
			"cat\ndog", "Word\ncat\n\ndog\n", "My list\n\nword\ncat\ndog\n", "cat;;\ndog;;\n", "word,\ncat,\ndog,\n",
			"\"cat\"\n\"dog\"\n", "# mine\ncat\ndog\n", "word,#notes\ncat,pet\ndog\n", "cat\t\n dog \n",
			"word;Remarks\ncat;pet\ndog\n",
		},
		"a b c d word e":  {"a\nb\nc\nd\nword\ne\n", "word\na\nb\nc\nd\nword\ne\n"},
		"a/1 b/2 total/9": {"word,word_type\na,1\nb,2\ntotal,9\n"},
		"cat word":        {"word\ncat\nword\n"},
		"a,b 1,5":         {"word\n\"a,b\"\n1,5\n"},
		"":                {"word\n", "word,word_type"},
	} {
		for _, file := range files {
			if got, err := read(file); got != want || err != nil {
				t.Errorf("%q gives %q, %v; want %q", file, got, err, want)
			}
		}
	}
}

func TestWhatCouldBeMisreadIsRefused(t *testing.T) {
	for file, want := range map[string]string{
		"":                                     "empty",
		",,\n \n":                              "empty",
		"word\ncat\ncaf\xe9\n":                 "line 3 is not valid UTF-8",
		"\ufeffword\r\ncaf\xe9\n":              "line 2 is not valid UTF-8",
		"PK\x03\x04\x14\x00":                   "workbook",
		"word,word_typ\ncat,noun\n":            `columns = ["word_type=word_typ"]`,
		"word,kind\ncat,noun\n":                `unknown column "kind"`,
		"wrd,word_type\ncat,noun\n":            `columns = ["word=wrd"]`,
		"word_type\nnoun\n":                    `"word" is missing`,
		"word,Word\ncat,dog\n":                 "two columns",
		"cat,1\ndog,2\n":                       "no header row",
		"cat,word\ndog,word\n":                 `unknown column "cat"`,
		"words\ncat\n":                         "misspelt header",
		"wrod\ncat\n":                          "misspelt header",
		"cat\nword\ndog\n":                     "could be the header or an entry",
		"cat,noun\nword,word_type\nx,noun\n":   "line 1 looks like data",
		"word,word_type\na,1\nb,2\nTotal:,3\n": "line 4 is the total",
		"word\ncat,noun\n":                     "line 2: the row has 2 cells",
		"word,word_type\ncat,a,b\n":            "line 2: the row has 3 cells",
		",word\nnoun,cat\n":                    "has no name",
		"word\n\n\"cat\ndog\n":                 "line 3: a cell starts with a quotation mark",
		"word,word_type\ncat;noun\n":           "line 2: the row is separated by ';'",
		strings.Repeat("x", sheet.MaxBytes+1):  "limit of 64 MiB",
	} {
		if got, err := read(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q gives %q, %v; want an error with %q", file, got, err, want)
		}
	}
}

func TestRowsKnowTheirLines(t *testing.T) {
	s, err := sheet.Read([]byte("sep=,\rA title\r\rword,#note\rcat,\"a\rb\"\r,\rdog\r"), words)
	if err != nil {
		t.Fatal(err)
	}
	if s.Rows[0].Line != 5 || s.Rows[1].Line != 8 || !s.Has("word") || s.Has("word_type") {
		t.Errorf("got %+v", s)
	}
}

// number reads text as the only cell of its column.
func number(text string) (float64, error) {
	s, err := sheet.Read([]byte("item\tn\nx\t"+text+"\n"), request("item", "n"))
	if err != nil {
		return 0, err
	}
	return s.Rows[0].Number("n")
}

func TestNumber(t *testing.T) {
	for text, want := range map[string]float64{
		"12": 12, "1.5": 1.5, "1,5": 1.5, ".5": .5, ",5": .5, "0,125": .125, "1.234": 1.234, "1234,567": 1234.567,
		"1,234.5": 1234.5, "1.234,5": 1234.5, "1,234,567": 1234567, "1.234.567": 1234567, "1\u202f234,5": 1234.5,
		"1'234.5": 1234.5, "−2": -2, "+2": 2, "1,5E-3": .0015, "1,234e3": 1234,
	} {
		if got, err := number(text); got != want || err != nil {
			t.Errorf("%q gives %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "1,234", "1,2,3", "12 5", "1.2.3", "NaN", "inf", "0x10", "1_000", "5%", "1e999", "1e", "-", "."} {
		if got, err := number(text); err == nil {
			t.Errorf("%q gives %v, want an error", text, got)
		}
	}
}

func TestAColumnSettlesItsDecimalMark(t *testing.T) {
	for file, want := range map[string]string{
		"w;x\na;1,234\nb;0,5\n":        "1.234",
		"w;x\na;1.234\nb;2.000,5\n":    "1234",
		"w;x\na;1.234\nb;0.5\n":        "1.234",
		"w,x\na,1.234\n":               "1.234",
		"w\tx\na\t1,234\nb\t1,000,000": "1234",
		"w;x\na;1.234\n":               `in the column x, "1.234" could be a fraction or a whole number; write 1.2340 for the fraction or 1234 for the whole number`,
		"w\tx\na\t1.234\nb\t0,5\n":     `in the column x, "1.234" could be a fraction or a whole number; write 1.2340 for the fraction or 1234 for the whole number`,
		"w,x\na,\n":                    "in the column x, a number is missing",
	} {
		s, err := sheet.Read([]byte(file), request("w", "x"))
		if err != nil {
			t.Fatal(err)
		}
		x, err := s.Rows[0].Number("x")
		got := fmt.Sprint(x)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q gives %s, want %s", file, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"cat\ndog\n", "sep=;\nA title\nword;word type\n \"a\" ;1.234,5\n", "\xff\xfew\x00", ",word\n1,a\"b\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := sheet.Read(data, words)
		if err != nil {
			return
		}
		line := 0
		for _, r := range s.Rows {
			if word := r.Get("word"); r.Line <= line || word != strings.TrimSpace(word) {
				t.Fatalf("after line %d comes line %d with %q", line, r.Line, word)
			}
			if x, _ := r.Number("word_type"); math.IsNaN(x) || math.IsInf(x, 0) {
				t.Fatalf("line %d gives %v", r.Line, x)
			}
			line = r.Line
		}
	})
}

func BenchmarkRead(b *testing.B) {
	data := []byte("word,word_type\n" + strings.Repeat("cat,noun\n", 100_000))
	for b.Loop() {
		if _, err := sheet.Read(data, words); err != nil {
			b.Fatal(err)
		}
	}
}
