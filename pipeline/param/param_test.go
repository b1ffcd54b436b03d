package param_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"reflect"
	"strings"
	"testing"

	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/stage"
)

type settings struct {
	On     bool       `param:"on" default:"true" source:"setting" doc:"A switch."`
	Epochs int        `param:"epochs" default:"10" range:"[0,100000]" source:"stated" doc:"A count."`
	Rate   float64    `param:"rate" default:"1e-3" range:"(0,1]" source:"reading" doc:"A rate."`
	Shift  float64    `param:"shift" default:"0" range:"(-inf,inf)" source:"reading" doc:"Any number."`
	Units  *int       `param:"units" default:"auto" range:"[1,99]" source:"stated" doc:"A size."`
	Shape  string     `param:"shape" default:"alpha" choices:"alpha,flat" source:"reading" doc:"A choice."`
	Label  string     `param:"label" default:"" source:"setting" doc:"Any text."`
	Counts []int      `param:"counts" default:"2,3" range:"[2,50]" source:"reading" doc:"Numbers."`
	Names  []string   `param:"names" default:"" source:"setting" doc:"Names."`
	List   stage.File `param:"list" default:"" source:"setting" doc:"A file."`
}

type params struct {
	stage.Replicate
	Train settings `param:"train"`
}

func analysed(t testing.TB) *param.Struct {
	s, err := param.Analyse(reflect.TypeFor[params]())
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func decl(t *testing.T, name string) param.Decl {
	for _, d := range analysed(t).Decls {
		if string(d.Key) == "train."+name {
			return d
		}
	}
	t.Fatalf("no parameter %s", name)
	return param.Decl{}
}

func TestEqualValuesShareOneSpelling(t *testing.T) {
	for _, c := range []struct {
		name      string
		want      param.Value
		spellings []string
	}{
		{"on", "false", []string{"false", "False", "FALSE"}},
		{"epochs", "15000", []string{"15000", " 15000 ", "1.5e4", "15000.0", "+15000", "015000"}},
		{"rate", "0.001", []string{"0.001", "1e-3", ".001", "0.00100"}},
		{"rate", "1", []string{"1", "1.000"}},
		{"shift", "0", []string{"0", "-0", "-0.0"}},
		{"units", param.Auto, []string{"auto", "AUTO"}},
		{"shape", `"flat"`, []string{"flat", "Flat"}},
		{"counts", "[2,3]", []string{"2,3", "[2, 3]", " [ 2.0 ,3 ] "}},
		{"counts", "[]", []string{"", "[]", "[ ]"}},
		{"names", `["a","NA"]`, []string{"a,NA", "[a, NA]", `["a", "NA"]`, `['a','NA']`}},
		{"names", `["a, b"," "]`, []string{`["a, b", " "]`}},
	} {
		for _, text := range c.spellings {
			if got, err := decl(t, c.name).Parse(text); got != c.want || err != nil {
				t.Errorf("%s=%q gives %s, %v; want %s", c.name, text, got, err, c.want)
			}
		}
	}
}

func TestRefusedValues(t *testing.T) {
	for _, c := range [][3]string{
		{"on", "yes", `expected true or false, found "yes"`},
		{"epochs", "1.5", `expected a whole number, found "1.5"`},
		{"epochs", "15,000", `expected a whole number, found "15,000"`},
		{"epochs", "15.000", "could be 15 or 15000"},
		{"epochs", "auto", "expected a whole number, found"},
		{"epochs", "100001", "out of the range [0,100000]"},
		{"rate", "0", "0 is out of the range (0,1]"},
		{"rate", "0,001", "expected a number"},
		{"rate", "", "expected a number"},
		{"shift", "nan", "expected a number"},
		{"shift", "inf", "expected a number"},
		{"shift", "9007199254740993", "more digits than a number keeps"},
		{"units", "many", `expected a whole number or "auto"`},
		{"shape", "flta", `did you mean "flat"?`},
		{"counts", "2,1", "1 is out of the range [2,50]"},
		{"counts", "2,,3", "expected a list of whole numbers"},
	} {
		if got, err := decl(t, c[0]).Parse(c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s=%q gives %s, %v; want %q", c[0], c[1], got, err, c[2])
		}
	}
}

func TestFill(t *testing.T) {
	files := func(path string) ([]byte, error) {
		if path != "words.txt" {
			return nil, fs.ErrNotExist
		}
		return []byte("cat"), nil
	}
	got, err := analysed(t).Fill(param.Values{"train.units": "7", "train.list": `"words.txt"`}, 3, "control", files)
	want := params{stage.Replicate{Seeded: stage.Seeded{Seed: 3}, Network: "control"}, settings{
		On: true, Epochs: 10, Rate: 0.001, Units: new(7), Shape: "alpha", Counts: []int{2, 3}, Names: []string{},
		List: stage.File{Given: true, Data: []byte("cat")},
	}}
	if err != nil || !reflect.DeepEqual(got.Interface(), want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	if defaults := param.Defaults[params]("alpha").Train; defaults.Units != nil || defaults.List.Given {
		t.Errorf("auto and no file give %+v", defaults)
	}
	_, err = analysed(t).Fill(param.Values{"train.list": `"gone.txt"`}, 1, "", files)
	if blamed, ok := errors.AsType[*stage.ParamError](err); !ok || blamed.Key != "train.list" {
		t.Errorf("a missing file gives %v", err)
	}
}

func TestFaultyDeclarations(t *testing.T) {
	for _, c := range [][2]string{
		{`default:"1" range:"[0,1]" source:"stated" doc:"x"`, "needs a section and a name"},
		{`param:"a.b" default:"1" range:"[0,1]" source:"stated"`, "needs a doc tag"},
		{`param:"a.b" default:"1" range:"[0,1]" source:"guess" doc:"x"`, "needs a source tag"},
		{`param:"a.b" default:"1" source:"stated" doc:"x"`, "needs a range tag"},
		{`param:"a.b" default:"1" range:"0-1" source:"stated" doc:"x"`, "not an interval"},
		{`param:"a.b" default:"2" range:"[0,1]" source:"stated" doc:"x"`, "out of the range"},
	} {
		typ := reflect.StructOf([]reflect.StructField{{Name: "B", Type: reflect.TypeFor[int](), Tag: reflect.StructTag(c[0])}})
		if _, err := param.Analyse(typ); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%s gives %v; want %q", c[0], err, c[1])
		}
	}
}

// Whatever is accepted fills the struct, survives a manifest, and is accepted again unchanged.
func FuzzParse(f *testing.F) {
	for _, text := range []string{"1", "-0", "1e17", "0x1p-2", "auto", "Flat", "[2, 3]", `["a,b", "<c>"]`, "a, 'b'", "\xff", "[null]"} {
		f.Add(text)
	}
	s := analysed(f)
	f.Fuzz(func(t *testing.T, text string) {
		for _, d := range s.Decls {
			value, err := d.Parse(strings.ToValidUTF8(text, "?"))
			if err != nil {
				continue
			}
			if _, err := s.Fill(param.Values{d.Key: value}, 1, "", func(string) ([]byte, error) { return nil, nil }); err != nil {
				t.Errorf("%s=%q: %v", d.Key, text, err)
			}
			var stored param.Value
			data, _ := json.MarshalIndent(value, "", " ")
			if err := json.Unmarshal(data, &stored); err != nil || stored != value {
				t.Errorf("%s=%s comes back from JSON as %s, %v", d.Key, value, stored, err)
			}
			if again, err := d.Parse(value.String()); again != value {
				t.Errorf("%s=%s is read again as %s, %v", d.Key, value, again, err)
			}
		}
	})
}
