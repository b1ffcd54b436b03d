package config_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/stage"
	"example.org/repro/study/config"
)

func points(r manifest.Request) string {
	var names []string
	for _, point := range r.Points {
		names = append(names, pipeline.Name(point.Labels))
	}
	return strings.Join(names, " ")
}

func repeat(r manifest.Request, flags ...string) (manifest.Request, error) {
	b := config.NewBuilder(decls())
	if err := b.Repeat(r); err != nil {
		return manifest.Request{}, err
	}
	return withFlags(b, flags)
}

func checkRepeats(t *testing.T, r manifest.Request) {
	t.Helper()
	if again, err := repeat(r); err != nil || !reflect.DeepEqual(again, r) {
		t.Errorf("%s is repeated as %s, %v", changes(r), changes(again), err)
	}
}

func TestFlagsTakePrecedence(t *testing.T) {
	const file = "seeds = 4\ntrain.epochs = 5\nlexicon.file = 'a.txt'\n[sweep]\ntrain.rate = [0.1, 0.2]\nartphone.eta = [1, 2]"
	r := mustRequest(t, file, "--seeds", "2,1", "--set", "lexicon.file=b.txt", "--set", "train.rate=0.5", "--set", " Train.Rate = 0.3",
		"--vary", "artphone.eta=3,4")
	const want = "--seeds 1-2 --set lexicon.file=b.txt --set train.epochs=5 --set train.rate=0.3 --vary artphone.eta=3,4"
	if got := changes(r); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestVary(t *testing.T) {
	for text, want := range map[string]string{
		"train.rate=0.2,1e-1, 0.20": "train.rate=0.2,0.1",
		"train.rate=0.1:0.3:3":      "train.rate=0.1,0.2,0.3",
		"start.bias=-0.1:0.3:5":     "start.bias=-0.1,0,0.1,0.2,0.3",
		"train.epochs=30:10:3":      "train.epochs=30,20,10",
		"layers.hidden1=auto,10":    "layers.hidden1=auto,10",
		"bins.counts=[2,4],[5],6":   "bins.counts=[2,4],[5],[6]",
		"lexicon.file=,a.txt":       `lexicon.file="",a.txt`,
		`own.label="a,b",1:2:3," "`: `own.label="a,b",1:2:3," "`,
	} {
		r := mustRequest(t, "", "--vary", text)
		if got := changes(r); got != "--vary "+want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
		checkRepeats(t, r)
	}
}

func TestGridFollowsTheFile(t *testing.T) {
	r := mustRequest(t, "[sweep]\ntrain.rate = [0.1, 0.2]\nartphone.eta = [1]\ntrain.epochs = '1:2:2'")
	got := strings.NewReplacer("train.", "", "artphone.", "").Replace(points(r))
	const want = "rate=0.1,eta=1,epochs=1 rate=0.1,eta=1,epochs=2 rate=0.2,eta=1,epochs=1 rate=0.2,eta=1,epochs=2"
	if got != want || r.Points[2].Params["train.rate"] != "0.2" {
		t.Errorf("got %s, %v\nwant %s", got, r.Points[2].Params, want)
	}
}

func TestReadings(t *testing.T) {
	r := mustRequest(t, "[[reading]]\nname = 'fast'\ntrain.rate = 0.1\nbins = { counts = [2] }")
	if got := points(r); got != "reading=default reading=fast" || len(r.Points[0].Params) != 0 || r.Points[1].Params["bins.counts"] != "[2]" {
		t.Errorf("got %+v", r.Points)
	}
	checkRepeats(t, r)
	checkRepeats(t, mustRequest(t, readings))
	if _, err := repeat(r, "--vary", "train.epochs=1,2"); err == nil {
		t.Error("readings and a sweep are accepted together")
	}
}

func TestRefusedFlags(t *testing.T) {
	for want, flags := range map[string][]string{
		`--set train.rate: expected KEY=VALUE`:                      {"--set", "train.rate"},
		`unknown parameter "train.rte"; did you mean "train.rate"?`: {"--set", "train.rte=1"},
		`--set train.rate=5: train.rate: 5 is out of the range`:     {"--set", "train.rate=5"},
		`use --seeds`:                       {"--set", "seed=2"},
		`expected a number, found ""`:       {"--vary", "train.rate=0.1,,0.2"},
		`expected FROM:TO:N`:                {"--vary", "train.rate=0.1:0.2"},
		`N from 2 to 10000`:                 {"--vary", "train.rate=0.1:0.2:1000000000"},
		`expected a whole number`:           {"--vary", "train.epochs=1:2:3"},
		`already given by --set`:            {"--set", "train.rate=0.1", "--vary", "train.rate=0.1,0.2"},
		`already given by --vary`:           {"--vary", "train.rate=0.1", "--vary", "train.rate=0.2"},
		`more than the limit of 10000 poin`: {"--vary", "train.rate=0.1:1:101", "--vary", "artphone.eta=0:1:100"},
		`found "-1"`:                        {"--seeds", "-1"},
		`found "2147483648"`:                {"--seeds", "2147483648"},
	} {
		if _, err := request("", flags...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v; want %s", flags, err, want)
		}
	}
}

func TestRepeatChecksAManifest(t *testing.T) {
	for want, damage := range map[string]func(*manifest.Request){
		"out of the range":  func(r *manifest.Request) { r.Params["train.rate"] = "7" },
		"unknown parameter": func(r *manifest.Request) { r.Params["train.gone"] = "7" },
		"seeds":             func(r *manifest.Request) { r.Seeds = nil },
		"are not a grid":    func(r *manifest.Request) { r.Points[1] = r.Points[0] },
		"points are not":    func(r *manifest.Request) { r.Points[1].Params["train.epochs"] = "9" },
		"a name of their own": func(r *manifest.Request) {
			r.Points[0].Labels = []stage.Label{{Name: stage.Reading, Value: "twice"}}
			r.Points = []manifest.Point{r.Points[0], r.Points[0]}
		},
		"not a grid": func(r *manifest.Request) { r.Points = r.Points[1:] },
	} {
		r := mustRequest(t, "", "--vary", "train.epochs=1,2", "--vary", "train.rate=0.1,0.2")
		damage(&r)
		if _, err := repeat(r); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzSeeds(f *testing.F) {
	for _, text := range []string{"7", "1-20", "9, 1 - 5,3", "0,2147483647", "2147483646-2147483647", "1–3", "-", "1,,2"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		seeds, err := config.ParseSeeds(text)
		if err != nil {
			return
		}
		again, err := config.ParseSeeds(manifest.FormatSeeds(seeds))
		if len(seeds) == 0 || seeds[0] < 0 || !slices.IsSorted(seeds) || !slices.Equal(seeds, again) {
			t.Errorf("%q gives %v, and then %v, %v", text, seeds, again, err)
		}
	})
}

// The flags that a run prints make the same run.
func FuzzFlags(f *testing.F) {
	f.Add(`own.label=" a"`, "bins.counts=[2,3],4")
	f.Add("pairs.record=a,'b c'", `own.label="a,b",,[c`)
	f.Add(`own.label="""a"""`, `pairs.file="","`)
	f.Add("lexicon.file=./a/../b", "artphone.eta=0:1:4")
	f.Fuzz(func(t *testing.T, set, vary string) {
		r, err := request("", "--set", set, "--vary", vary)
		if err != nil || !utf8.ValidString(set+vary) {
			return
		}
		checkRepeats(t, r)
		flags := config.Flags(r, decls())
		if again, err := request("", flags...); err != nil || !reflect.DeepEqual(again, r) {
			t.Errorf("%q gives %s, %v", flags, changes(again), err)
		}
	})
}
