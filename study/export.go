package study

import (
	"fmt"
	"io/fs"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/results/archive"
	"example.org/repro/study/config"
)

// Export packs the last run as an archive, and gives its manifest.
func (w *Workspace) Export(file string, sources fs.FS, force bool) (*manifest.Manifest, error) {
	if !archive.Named(file) {
		return nil, fmt.Errorf("an archive's name ends in .zip, unlike %q", file)
	}
	model, err := Model(sources)
	if err != nil {
		return nil, err
	}
	last, err := w.Open("")
	if err != nil {
		return nil, err
	}
	defer last.Close()
	c := contents(last.Manifest, model.Params(), func(path string) ([]byte, error) { return w.Input(last, path) })
	c.Files = last.files
	return last.Manifest, archive.Write(file, c, force)
}

// Freeze writes a planned run as an archive without results. A run from it is not touched by later edits.
func Freeze(file string, g *pipeline.Graph) error {
	m := &manifest.Manifest{Request: g.Request, Tasks: []manifest.TaskEntry{}}
	return archive.Write(file, contents(m, g.Stages.Params(), g.Files.Read), false)
}

func contents(m *manifest.Manifest, decls []param.Decl, input func(string) ([]byte, error)) archive.Contents {
	return archive.Contents{Manifest: m, Input: input, Config: func(moved map[string]string) []byte {
		return config.Write(m.Request, decls, moved)
	}}
}
