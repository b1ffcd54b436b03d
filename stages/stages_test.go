package stages_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/cache"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/stages"
	"example.org/repro/study"
	"example.org/repro/study/config"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestSharedParametersAreDeclaredAlike(t *testing.T) {
	model, err := study.Model(os.DirFS(".."))
	must(t, err)
	first := map[param.Key]param.Decl{}
	for _, node := range model {
		for _, d := range node.Params {
			if other, seen := first[d.Key]; seen && (other.Default != d.Default || other.Range != d.Range || other.Doc != d.Doc) {
				t.Errorf("%s declares %s differently", node.Name, d.Key)
			}
			first[d.Key] = d
		}
	}
	written := map[string]bool{}
	for _, s := range stages.All() {
		for _, table := range s.Reads {
			if !written[table.Schema().Name] {
				t.Errorf("%s reads %s before any stage writes it", s.Name, table.Schema().Name)
			}
		}
		for _, table := range s.Writes {
			if written[table.Schema().Name] {
				t.Errorf("%s has two writers", table.Schema().Name)
			}
			written[table.Schema().Name] = true
		}
	}
}

type silent struct{}

func (silent) Started(*pipeline.Outcome) func(int, int) { return func(int, int) {} }
func (silent) Finished(*pipeline.Outcome)               {}

// TestEveryParameterReachesItsReadersKeys changes each parameter in turn, in a run of every stage. Its readers must
// miss, and nothing else may but what lies below them.
func TestEveryParameterReachesItsReadersKeys(t *testing.T) {
	dir := t.TempDir()
	files := map[param.Key]string{
		"lexicon.file":       "item\nbab\nbad\ndab\ndid\ngig\nbig\n",
		"pairs.file":         "prime,target,condition\nbab,bad,near\n",
		"stimuli.dictionary": "cat K AE T\nbat B AE T\ncab K AE B\n",
		"stimuli.file":       "stimulus\ncat\n",
	}
	model, err := study.Model(os.DirFS(".."))
	must(t, err)
	quick, err := os.ReadFile("../testdata/quick.toml")
	must(t, err)
	file, err := config.Parse("quick.toml", quick)
	must(t, err)
	builder := config.NewBuilder(model.Params())
	must(t, builder.Apply(file))
	for key, text := range files {
		path := filepath.Join(dir, string(key))
		must(t, os.WriteFile(path, []byte(text), 0o666))
		must(t, os.WriteFile(path+"2", []byte(text+"\n"), 0o666))
		must(t, builder.Set(string(key)+"="+path))
	}
	base, err := builder.Request()
	must(t, err)
	plan := func(changes param.Values) (*pipeline.Graph, error) {
		return pipeline.Plan(model, manifest.Request{Seeds: base.Seeds, Params: base.Params.With(changes)}, &pipeline.Snapshot{})
	}
	store, err := cache.Open(filepath.Join(dir, "cache"))
	must(t, err)
	engine := &pipeline.Engine{Cache: store, Jobs: 2, Observer: silent{}, Earlier: func() *manifest.Manifest { return nil }}
	g, err := plan(nil)
	must(t, err)
	_, err = engine.Run(t.Context(), g, g.Tasks, func(*pipeline.Result) error { return nil })
	must(t, err)

	for _, d := range model.Params() {
		var changed *pipeline.Graph
		for _, text := range neighbours(d, base.Params[d.Key]) {
			if value, err := d.Parse(text); err == nil && value != base.Params[d.Key] && changed == nil {
				changed, _ = plan(param.Values{d.Key: value})
			}
		}
		if changed == nil {
			t.Errorf("found no other valid value of %s", d.Key)
			continue
		}
		reached, missed := map[string]bool{}, map[string]bool{}
		for _, o := range engine.Status(t.Context(), changed, changed.Tasks).Outcomes {
			reads := slices.ContainsFunc(o.Task.Stage.Params, func(own param.Decl) bool { return own.Key == d.Key })
			reads = reads && (o.Task.Variant != "control" || !strings.HasPrefix(string(d.Key), "alpha."))
			reached[o.ID] = reads || slices.ContainsFunc(o.Task.Upstream(), func(t *pipeline.Task) bool { return reached[t.ID] })
			missed[o.ID] = o.Status == pipeline.WouldRun
		}
		if !maps.Equal(reached, missed) || !slices.Contains(slices.Collect(maps.Values(missed)), true) {
			t.Errorf("%s: missed %v, want %v", d.Key, missed, reached)
		}
	}
}

// neighbours lists values near a parameter's, some of which may be invalid.
func neighbours(d param.Decl, value param.Value) []string {
	texts := append([]string{"true", "false", value.String() + "2", "bab", "epsilon", "bdgk", "aio", "3", "2", "1.1,1.2"}, d.Choices...)
	if x, err := strconv.ParseFloat(value.String(), 64); err == nil {
		for _, near := range []float64{x * 0.9, x * 1.1, x - 1, x + 1, 2 * x} {
			texts = append([]string{strconv.FormatFloat(near, 'g', 6, 64)}, texts...)
		}
	}
	return texts
}
