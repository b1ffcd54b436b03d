package study

import (
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/cache"
	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/results/folder"
	"example.org/repro/results/report"
)

// Publish writes a run to the output folder and records it in the cache. Unless forced, it leaves a folder alone that
// by sizes and times already holds the run; the manifest that it returns then lacks what only the writing adds.
func (w *Workspace) Publish(result *pipeline.Result, started time.Time, force bool) (*manifest.Manifest, error) {
	m, err := result.Manifest()
	if err != nil {
		return nil, err
	}
	out, err := filepath.Abs(w.Out)
	if err != nil {
		return nil, err
	}
	if last := w.Cache.Folder(out); !force && last.Run == m.ID && last.Untouched() && !folder.Unfinished(out) && w.Cache.UseRun(m.ID) {
		return m, nil
	}
	m.Provenance = provenance(result.Graph, started)
	var encoded []byte
	return m, folder.Publish(w.Out, folder.Publication{
		Fill: func(staging *folder.Staging) (err error) {
			if err := w.stageTables(staging, m); err != nil {
				return err
			}
			if err := w.stageFiles(staging, m, result); err != nil {
				return err
			}
			if encoded, err = m.Encode(); err == nil {
				_, err = staging.WriteFile(manifest.FileName, encoded)
			}
			return err
		},
		Done: func() {
			if err := w.record(result.Graph, m, encoded, out); err != nil {
				w.Log.Warn().Msgf("the results are complete, but `repro runs` will not list them: %v", err)
			}
		},
	})
}

func (w *Workspace) stageTables(staging *folder.Staging, m *manifest.Manifest) error {
	var group errgroup.Group
	group.SetLimit(w.Jobs)
	for i := range m.Tables {
		t := &m.Tables[i]
		group.Go(func() error {
			file, err := staging.Create(manifest.TablePath(t.Name), func(out io.Writer) (err error) {
				t.Rows, err = w.merge(out, *t)
				return err
			})
			t.Hash, t.Size = file.Hash, file.Size
			return err
		})
	}
	return group.Wait()
}

// stageFiles copies the figures, and completes the report with what depends on the whole run.
func (w *Workspace) stageFiles(staging *folder.Staging, m *manifest.Manifest, result *pipeline.Result) error {
	run := report.Run{Manifest: m, Params: result.Graph.Stages.Params(), Stages: stageGraph(result.Graph)}
	var page []byte
	for _, outcome := range result.Outcomes {
		for _, object := range outcome.Files {
			data, err := w.Cache.Get(object.Hash)
			if err != nil {
				return err
			}
			if object.Name == manifest.ReportName {
				page = data
				continue
			}
			file, err := staging.WriteFile(figurePath(outcome, object.Name), data)
			if err != nil {
				return err
			}
			if m.Files = append(m.Files, file); outcome.Task.Stage.Own {
				run.Figures = append(run.Figures, report.OwnFigure{Name: file.Name, Data: data})
			}
		}
	}
	if page == nil {
		return nil
	}
	page, errFinish := report.Finish(page, run)
	file, err := staging.WriteFile(manifest.ReportName, page)
	m.Files = append(m.Files, file)
	return errors.Join(errFinish, err)
}

// figurePath keeps apart the figures that one stage draws at several points of a sweep.
func figurePath(outcome *pipeline.Outcome, name string) string {
	_, point, several := strings.Cut(strings.TrimSuffix(outcome.ID, "]"), "[")
	if !several {
		return name
	}
	plain := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || strings.ContainsRune("=,._-", r) {
			return r
		}
		return '_'
	}, point)
	if plain != point || len(plain) > 80 {
		plain = plain[:min(len(plain), 80)] + "-" + digest.Of([]byte(point)).Short()
	}
	stageDir := "figures/" + outcome.Task.Stage.Name + "/"
	return stageDir + plain + "/" + strings.TrimPrefix(name, stageDir)
}

func stageGraph(g *pipeline.Graph) []report.Stage {
	var graph []report.Stage
	for _, node := range g.Stages {
		if !slices.ContainsFunc(g.Tasks, func(t *pipeline.Task) bool { return t.Stage == node }) {
			continue
		}
		s := report.Stage{Name: node.Name, Doc: node.Doc, Own: node.Own}
		for _, writer := range g.Stages.Upstream(node) {
			s.Reads = append(s.Reads, writer.Name)
		}
		graph = append(graph, s)
	}
	return graph
}

// record keeps the run's input files and manifest, and notes that the folder holds it.
func (w *Workspace) record(g *pipeline.Graph, m *manifest.Manifest, encoded []byte, out string) error {
	for path := range m.Request.Inputs {
		data, err := g.Files.Read(path)
		if err == nil {
			_, err = w.Cache.Put(data)
		}
		if err != nil {
			return err
		}
	}
	if err := w.Cache.PutRun(m.ID, encoded); err != nil {
		return err
	}
	written := cache.Folder{Path: out, Run: m.ID}
	for _, name := range append(m.Paths(), manifest.FileName) {
		written.Files = append(written.Files, cache.StampOf(out, name))
	}
	return w.Cache.PutFolder(written)
}
