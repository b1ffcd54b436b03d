package config_test

import (
	"bytes"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/script"
	"example.org/repro/stages"
	"example.org/repro/stages/artphone"
	"example.org/repro/stages/n400"
	"example.org/repro/study/config"
	"example.org/repro/study/reference"
)

// decls are the model's parameters and those of a user's stage.
var decls = sync.OnceValue(func() []param.Decl {
	var all []param.Decl
	for _, s := range (stages.Models{n400.Model, artphone.Model}).Stages() {
		analysed, err := param.Analyse(s.Params)
		if err != nil {
			panic(err)
		}
		for _, d := range analysed.Decls {
			if !slices.ContainsFunc(all, func(known param.Decl) bool { return known.Key == d.Key }) {
				all = append(all, d)
			}
		}
	}
	return append(all, script.Params(manifest.Script{Name: "own", Params: param.Values{"label": `""`}})...)
})

// request reads a config as study/repro.toml, and then flags with their values.
func request(text string, flags ...string) (manifest.Request, error) {
	f, err := config.Parse("study/repro.toml", []byte(text))
	if err != nil {
		return manifest.Request{}, err
	}
	b := config.NewBuilder(decls())
	if err := b.Apply(f); err != nil {
		return manifest.Request{}, err
	}
	return withFlags(b, flags)
}

func withFlags(b *config.Builder, flags []string) (manifest.Request, error) {
	apply := map[string]func(string) error{"--seeds": b.Seeds, "--set": b.Set, "--vary": b.Vary}
	for pair := range slices.Chunk(flags, 2) {
		if err := apply[pair[0]](pair[1]); err != nil {
			return manifest.Request{}, err
		}
	}
	return b.Request()
}

func mustRequest(t *testing.T, text string, flags ...string) manifest.Request {
	t.Helper()
	r, err := request(text, flags...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// changes spells how a request differs from the default one.
func changes(r manifest.Request) string { return strings.Join(config.Flags(r, decls()), " ") }

func TestEveryWayOfWritingAConfig(t *testing.T) {
	const clean = "seeds = \"1-3\"\n[lexicon]\nfile = \"lists/wörter.txt\"\n[train]\nepochs = 2000\nrate = 0.002\n"
	const want = "--seeds 1-3 --set lexicon.file=study/lists/wörter.txt --set train.epochs=2000 --set train.rate=0.002"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, text := range []string{
		clean, "\ufeff" + clean, utf16, strings.TrimSpace(clean),
		strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), strings.ReplaceAll(clean, "\n", " \t\n\n  "),
		"SEEDS = [3, 1, 2, 2]\nLexicon.File = 'lists\\wörter.txt'\n[Train]\nEpochs = 2_000\nRATE = 2e-3\n[bins]",
		"seeds = ['1–2', 3]\n'lexicon.file' = './lists//wörter.txt'\ntrain = { epochs = 2e3, rate = 0.0020 }",
	} {
		if got := changes(mustRequest(t, text)); got != want {
			t.Errorf("%q gives %s", text, got)
		}
	}
}

const stageHead = "[[stage]]\nname = 'a'\n[[stage]]\nname = 'b'\n"

var faults = [][2]string{
	{"[train]\n\nepoch = 3", `:3: unknown key "train.epoch"; did you mean "train.epochs"?`},
	{"[trian]\nrate = 0.1", `:2: unknown key "trian.rate"; did you mean "train.rate"?`},
	{"\n[trian]", `:2: unknown section "trian"; did you mean "train"?`},
	{"epsilon = 0.1", `:1: unknown key "epsilon"; did you mean "artphone.epsilon"?`},
	{"seed = 3", `:1: unknown key "seed"; did you mean "seeds"?`},
	{"[sweeps]\ntrain.rate = [0.1]", `:2: unknown section "sweeps"; did you mean "sweep"?`},
	{"[[stages]]\nname = 'a'", `:1: unknown key "stages"; did you mean "stage"?`},
	{"[train]\nseeds = 3", `:2: unknown key "train.seeds"; seeds belongs at the top`},
	{"[report]\ntrain.rate = 0.1", `:2: unknown key "report.train.rate"; train.rate belongs at the top`},
	{"[train]\nrate = '0.1'", `:2: train.rate: expected a number, found the text "0.1"`},
	{"[train]\nrate = 2", `:2: train.rate: 2 is out of the range (0,1]`},
	{"[train]\nrate = nan", `:2: train.rate: expected a number`},
	{"[train]\nrate = [0.1, 0.2]", `:2: train.rate: expected a number, found a list`},
	{"[train]\nrate = {}", `:2: train.rate: expected a number, found a table`},
	{"[train]\nepochs = 2027-01-01", `:2: train.epochs: expected a whole number, found a date`},
	{"[train]\nepochs = 15.000", `:2: train.epochs: 15.000 could be 15 or 15000`},
	{"bins.counts = 2", `:1: bins.counts: expected a list of whole numbers, found 2`},
	{"bins.counts = [\n2,\n1,\n]", `:3: bins.counts: 1 is out of the range`},
	{"alpha.envelope = 'floor'", `:1: alpha.envelope: "floor" is not one of alpha, printed, floored; did you mean "floored"?`},
	{"[train]\nrate = 0.1\nrate = 0.2", `:3: train.rate is set twice; the first is at study/repro.toml:2`},
	{"'train.rate' = 0.1\n[train]\nRate = 0.2", `:3: train.rate is set twice`},
	{"seeds = 1\nSeeds = 2", `:2: seeds is set twice`},
	{"[train]\n[bins]\n[train]", `:3: `},
	{"'' = 1", `:1: a key is empty`},
	{"\nseeds = '3-1'", `:2: seeds: expected whole numbers`},
	{"seeds = []", `:1: seeds: expected whole numbers`},
	{"seeds = '1-2000000000'", `:1: seeds: "1-2000000000" is more than the limit`},

	{"\ntrain.rate = 0,001", ":2: .*write numbers as in 0.5"},
	{"seeds = 1-20", ":1: .*text goes in quotes"},
	{"lexicon.file = words.txt", ":1: .*text goes in quotes"},
	{"lexicon.file = “words.txt”", ":1: .*use straight quotes"},
	{"train.rate\u00a0= 0.1", ":1: .*no-break space"},
	{`lexicon.file = "C:\Users\words.txt"`, ":1: .*write a path with /"},
	{`lexicon.file = "data\new.txt"`, ":1: .*write a path with /"},
	{"\n# caf\xe9", ": line 2 is not valid UTF-8; save the file as plain text in UTF-8 (in a spreadsheet, \"CSV UTF-8\")"},
	{"a = " + strings.Repeat("[", 500) + strings.Repeat("]", 500), ":1: "},
	{strings.Repeat("#", config.MaxSize+1), " is larger than a config's limit"},

	{"sweep = 3", `:1: sweep: expected a table headed [sweep], found 3`},
	{"[sweep]\ntrain.rat = [0.1]", `:2: unknown parameter "train.rat"; did you mean "train.rate"?`},
	{"[sweep]\ntrain.rate = 0.1", `:2: train.rate: expected a list of values or "FROM:TO:N", found 0.1`},
	{"[sweep]\ntrain.rate = []", `:2: train.rate: expected a list of values`},
	{"[sweep]\ntrain.rate = '0:1:3'", `:2: train.rate: 0 is out of the range`},
	{"[sweep]\nseeds = [1, 2]", `:2: the seed is not a parameter`},
	{"[sweep]\ntrain.rate = [0.1]\n'train.rate' = [0.2]", `:3: sweep.train.rate is set twice`},
	{"[reading]\nname = 'a'", `:1: reading: expected a list of tables, each headed [[reading]]`},
	{"[[reading]]\nname = 'a'", `:1: a reading needs a name and at least one parameter`},
	{"[[reading]]\nname = 'a'\ntrain.rate = 0.1\n[[reading]]\nname = 'a'\ntrain.rate = 0.2", `:4: there is already a reading named "a"`},
	{"[[reading]]\nname = 'a'\ntrain.rate = 0.1\n[[reading]]\nname = 'b'\ntrain.rate = 2", `:6: train.rate: 2 is out`},

	{"tolerance = 1e-6", `:1: tolerance: expected a table`},
	{"[tolerance]\n\nserp.value = 'small'", `:3: tolerance for serp.value: "small" is not an amount`},
	{"remote = 3", `:1: remote: expected text in quotes, found 3`},
	{"[slurm]\npartiton = 'a'", `:2: unknown key "partiton"; did you mean "partition"?`},
	{"[slurm]\nmax_array = '9'", `:2: slurm.max_array: expected a whole number`},
	{"[stage]\nname = 'a'", `:1: stage: expected a list of tables, each headed [[stage]]`},
	{"stage = []\n[[Stage]]", `:2: stage is set twice`},
	{"train = 1\ntrain.rate = 0.1", `:2: train is set twice`},
	{"train.epochs = 010", `:1: `},
	{"train.epochs = 99999999999999999999", `:1: the number is too large`},
	{"bins.counts = [2,", `:1: `},
	{stageHead + "input = []", `:5: unknown key "input"; did you mean "inputs"?`},
	{stageHead + "param = 1", `:5: unknown key "param"; did you mean "params"?`},
	{stageHead + "train.rate = 0.1", `:5: .*move it above the first`},
	{stageHead + "command = 'python3 a.py'", `:5: stage.command: expected a list in brackets`},
	{stageHead + "command = ['a', 3]", `:5: stage.command: expected text in quotes, found 3`},
	{stageHead + "[stage.outputs.t]\nkeys = []", `:6: unknown key "keys"; did you mean "key"?`},
	{stageHead + "params = 3", `:5: stage.params: expected a table`},
	{stageHead + "[stage.params]\na.b = 1", `:6: stage.params.a: expected a number, text`},
	{stageHead + "[stage.params]\na = [1, 'b']", `:6: a: expected a list of numbers, found the text "b"`},
	{stageHead + "[stage.params]\nseed = 9007199254740993", `:6: seed: 9007199254740993 has more digits`},
}

func TestFaultsNameTheirPlace(t *testing.T) {
	for _, c := range faults {
		pattern := "^study/repro.toml" + strings.ReplaceAll(regexp.QuoteMeta(c[1]), `\.\*`, ".*")
		if _, err := request(c[0]); err == nil || !regexp.MustCompile(pattern).MatchString(err.Error()) {
			t.Errorf("%.80q gives %v\nwant %s", c[0], err, c[1])
		}
	}
}

func TestEveryMisspeltKeyFindsItself(t *testing.T) {
	for _, d := range decls() {
		_, err := request(string(d.Key) + "x = 1")
		if err == nil || !strings.HasSuffix(err.Error(), `did you mean "`+string(d.Key)+`"?`) {
			t.Errorf("%sx gives %v", d.Key, err)
		}
	}
}

func TestSections(t *testing.T) {
	f, err := config.Parse("study/repro.toml", []byte(`
remote = "../cache"
tolerance = { serp.value = 1e-6, "weights" = "0.1%" }
[[stage]]
name = "a"
[[stage]]
Name = "b"
command = ["Rscript", "b.R"]
outputs.peaks.key = ["seed"]
Params = { n = 5, x = 0.50, on = true, gap = " ", quoted = '"q"', steps = [1, 2.5], none = [] }
`))
	if err != nil {
		t.Fatal(err)
	}
	want := []manifest.Script{{Name: "a", Dir: "study"}, {
		Name: "b", Dir: "study", Command: []string{"Rscript", "b.R"},
		Outputs: map[string]manifest.ScriptOutput{"peaks": {Key: []string{"seed"}}},
		Params:  param.Values{"n": "5", "x": "0.5", "on": "true", "gap": `" "`, "quoted": `"\"q\""`, "steps": "[1,2.5]", "none": "[]"},
	}}
	if !reflect.DeepEqual(f.Stages, want) {
		t.Errorf("stages %+v\nwant %+v", f.Stages, want)
	}
	if got := strings.Join(f.Tolerances, " "); f.Remote != "cache" || got != "serp.value=1e-6 weights=0.1%" {
		t.Errorf("remote %q, tolerances %q", f.Remote, got)
	}
	if got := f.Where("stage.1"); got != "study/repro.toml:6" {
		t.Errorf("the second stage is at %s", got)
	}
}

func TestPathsInTheHomeFolderStandWithATilde(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home) // on Windows
	const want = "~/words.txt"
	r := mustRequest(t, "lexicon.file = '~/words.txt'", "--set", "pairs.file="+filepath.Join(home, "words.txt"))
	if a, b := r.Params["lexicon.file"].String(), r.Params["pairs.file"].String(); a != want || b != want {
		t.Errorf("got %s and %s, want %s", a, b, want)
	}
}

func TestInitGivesTheDefaultRun(t *testing.T) {
	var file bytes.Buffer
	if err := reference.Config(&file, decls()); err != nil {
		t.Fatal(err)
	}
	defaults, examples, _ := strings.Cut(file.String(), "# The sections below are examples")
	setting := regexp.MustCompile(`(?m)^# ([\w".]+ = \S.*|\[.*\])$`)
	if n := len(setting.FindAllString(defaults, -1)); n != len(decls())+3-3 {
		t.Errorf("the file has %d defaults, want those of %d parameters, models, seeds and remote, less the three of [[contrast]]", n, len(decls()))
	}
	for _, text := range []string{file.String(), setting.ReplaceAllString(defaults, "$1")} {
		if r := mustRequest(t, text); !reflect.DeepEqual(r, mustRequest(t, "")) {
			t.Errorf("it differs from the default run by %s", changes(r))
		}
	}
	if r := mustRequest(t, setting.ReplaceAllString(defaults+"#"+examples, "$1")); len(r.Points) == 0 {
		t.Error("the example of a sweep has no points")
	}
}

// Any file gives a message that names it, or a request that a manifest can repeat.
func FuzzConfig(f *testing.F) {
	for _, c := range faults {
		f.Add(c[0][:min(len(c[0]), 200)])
	}
	f.Add(readings)
	f.Add("own.label = ' a'\nsweep = { bins.counts = [[2], [3, 4]], train.rate = '0.1:0.3:3' }\n" + stageHead + "params.a = [true]")
	f.Fuzz(func(t *testing.T, text string) {
		r, err := request(text)
		if err == nil {
			checkRepeats(t, r)
		} else if !regexp.MustCompile("^study/repro.toml|sweep or readings|the grid has").MatchString(err.Error()) {
			t.Errorf("no place in %q", err)
		}
	})
}

const readings = "[[reading]]\nname = \"θ -10%\"\nalpha.late_threshold = 0.162\n[[reading]]\nname = \"two\"\nartphone.tie = 0\nlexicon.words = 60\n"
