package sheet_test

import (
	"fmt"
	"strings"
	"testing"

	"example.org/repro/pipeline/table"
	"example.org/repro/stages/sheet"
)

func naming(columns ...string) sheet.Request {
	q := words
	q.Columns = columns
	return q
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

func TestNoColumnVanishes(t *testing.T) {
	const file = "lag,word,word_type,notes,soa\n1,cat,noun,,17\n"
	_, err := read(file)
	wantError(t, err, `unknown columns "lag", "soa"`, `columns = ["word=word"]`, `--set 'list.columns=["word=word"]'`)
	lenient := words
	lenient.Lenient = true
	for _, q := range []sheet.Request{naming("word=word"), naming("word"), lenient} {
		if got, err := readAs(file, q); got != "cat/noun" || err != nil {
			t.Errorf("%+v gives %q, %v", q, got, err)
		}
	}
}

func TestNamedColumns(t *testing.T) {
	const file = "Norms, 2nd edition\n\nOrtho,Class,word,word_type\ncat,noun,chat,1\n"
	for setting, want := range map[string]string{
		"word=ortho word_type=Class": "cat/noun",
		"word=Ortho":                 "cat/1",
		"word=Ortho word_type=":      "cat",
		"word=word_type":             "1",
	} {
		if got, err := readAs(file, naming(strings.Fields(setting)...)); got != want || err != nil {
			t.Errorf("%s gives %q, %v; want %q", setting, got, err, want)
		}
	}
	for setting, want := range map[string]string{
		"word=Orhto":            `there is no column "Orhto" for word (did you mean "Ortho"?)`,
		"word_type=Kind":        `no column "Kind"`,
		"Ortho=word":            `"Ortho" is no role`,
		"word=Ortho word=Class": "twice",
		"word=":                 "needs a column",
	} {
		_, err := readAs(file, naming(strings.Fields(setting)...))
		wantError(t, err, want)
	}
	_, err := readAs("cat\ndog\n", naming("word=Ortho"))
	wantError(t, err, `no column "Ortho"`)
}

func TestAHeaderIsNotTakenForAnEntry(t *testing.T) {
	for _, header := range []string{"TargetWord", "target", "prime", "cue", "ortho", "lemma", "string", "Concept", `"x"`, "# mine\nstimuli", "Animals"} {
		_, err := read(header + "\ncat\ndog\nhen\npig\n")
		wantError(t, err, "could be a header or an entry", `add the line "word"`, "columns = ")
	}
	for _, file := range []string{"password\ncat\n", "Cat\ndog\n", "word\ntarget\ncat\n", "Paris\nRome\ncat\ndog\nhen\n"} {
		if _, err := read(file); err != nil {
			t.Errorf("%q: %v", file, err)
		}
	}
}

func TestBareNAIsEmptyOnlyWhereTextIsQuoted(t *testing.T) {
	for file, want := range map[string]string{
		"\"word\",\"word_type\"\n\"NA\",NA\nNA,NA\n": "NA",
		"word,word_type\nNA,NA\n":                    "NA/NA",
	} {
		if got, err := read(file); got != want || err != nil {
			t.Errorf("%q gives %q, %v; want %q", file, got, err, want)
		}
	}
}

func TestAnotherEncoding(t *testing.T) {
	_, err := read("caf\xe9\n")
	wantError(t, err, `list.encoding = "latin1"`)
	for encoding, want := range map[string]string{"latin1": "café", "Windows-1251": "cafй"} {
		q := words
		q.Encoding = encoding
		if got, err := readAs("caf\xe9\n", q); got != want || err != nil {
			t.Errorf("%s gives %q, %v", encoding, got, err)
		}
	}
}

func TestCovariates(t *testing.T) {
	s, err := sheet.Read([]byte(`word;n;rate;code;lemma;Score;#id;seed
a;3;0,5;007;null;1;x;1
b;NA;1,25;12;NA;2;y;1
b;;-Inf;13;nan;2;z;1
`), naming("word"))
	if err != nil {
		t.Fatal(err)
	}
	var faults sheet.Faults
	results := &table.Table{Columns: []*table.Column{table.NewColumn("score", []float32{0, 0}, nil)}}
	note := s.Covariates([][]sheet.Row{s.Rows[:1], s.Rows[1:]}, &faults).AppendTo(results, "results")
	var got []string
	for _, c := range results.Columns[1:] {
		got = append(got, fmt.Sprintf("%s %v %q %q %v", c.Name, c.Type, c.Text(0), c.Text(1), c.IsNull(1)))
	}
	want := fmt.Sprintf(`n int32 "3" "" true
rate float64 "0.5" "" true
code %v "007" "12; 13" false
lemma %[1]v "null" "nan" false
file_Score int32 "1" "2" false
file_seed int32 "1" "1" false`, table.Label)
	if strings.Join(got, "\n") != want || faults.Err() != nil || !strings.Contains(note, `"Score" is named "file_Score"`) {
		t.Errorf("got\n%s\nwith the note %q and the error %v", strings.Join(got, "\n"), note, faults.Err())
	}

	s, _ = sheet.Read([]byte("word,rt\na,1\nb,2\nc,3o0\n"), naming("word"))
	if note = s.Covariates([][]sheet.Row{s.Rows[:2], s.Rows[2:]}, &faults).AppendTo(results, "results"); !strings.Contains(note, `line 4 has "3o0"`) {
		t.Errorf("a mistyped number gives the note %q", note)
	}

	s, _ = sheet.Read([]byte("word\tn\na\t1,234\n"), naming("word"))
	s.Covariates([][]sheet.Row{s.Rows}, &faults)
	wantError(t, faults.Err(), "line 2", "could be a fraction or a whole number")
}

func TestFaultsComeTogetherAndAreBounded(t *testing.T) {
	_, err := read("word,word_type\n" + strings.Repeat("a,b,c\n", 500) + "a;b\n")
	wantError(t, err, "501 faults", "line 11:", "and 490 more", "line 502:")
	if lines := strings.Count(err.Error(), "\n"); lines > 15 {
		t.Errorf("the message has %d lines", lines)
	}
}
