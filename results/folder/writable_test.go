package folder

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCheckWritableForetellsPublish(t *testing.T) {
	top := t.TempDir()
	must(t, Publish(top+"/out", Publication{Fill: fill("old", "a")}))
	must(t, Publish(top+"/golden", Publication{Golden: true, Fill: fillAs(nil, "old", "a")}))
	write(t, top, "file", "")
	write(t, top, "site/manifest.json", `{"name": "mine"}`)
	write(t, top, "newer/manifest.json", `{"format": 99}`)
	write(t, top, "blocked/tables", "")
	type trial struct {
		dir     string
		golden  bool
		refusal string
	}
	trials := []trial{
		{"out", true, "output folder of a run"}, {"golden", false, "holds a golden set"},
		{"file", false, "is a file"}, {"file/a/b", false, "is a file"}, {"blocked", false, "tables"},
		{"site", false, "did not write the manifest.json"}, {"newer", false, "newer repro"},
		{"out", false, ""}, {"golden", true, ""}, {"fresh/a/b", false, ""},
	}
	must(t, os.Mkdir(top+"/closed", 0o555))
	if os.Geteuid() > 0 { // root may write anywhere, and Windows has no such bits
		trials = append([]trial{{"closed", false, "permission denied"}, {"closed/a/b", false, "permission denied"}}, trials...)
	}
	for _, c := range trials {
		dir, before := filepath.Join(top, c.dir), filesOf(t, top, "")
		err := CheckWritable(dir, c.golden)
		if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%+v: got %v", c, err)
		}
		if _, absent := os.Stat(top + "/fresh"); absent == nil || !maps.Equal(filesOf(t, top, ""), before) {
			t.Errorf("%+v: something was left behind", c)
		}
		p := Publication{Golden: c.golden, Fill: fill("new", "a")}
		if c.golden {
			p.Fill = fillAs(nil, "new", "a")
		}
		if published := Publish(dir, p); (published == nil) != (err == nil) {
			t.Errorf("%+v: foretold %v, but got %v", c, err, published)
		}
	}
}

func BenchmarkCheckWritable(b *testing.B) {
	dir := b.TempDir()
	if err := Publish(dir, Publication{Fill: fill("old", "a")}); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if err := CheckWritable(dir, false); err != nil {
			b.Fatal(err)
		}
	}
}
