package study

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"example.org/repro/golden"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/results/diff"
	"example.org/repro/results/diffpage"
	"example.org/repro/results/folder"
	"example.org/repro/study/config"
)

// CompareOptions adjust a comparison.
type CompareOptions struct {
	// Tolerances are as in "serp.value=1e-6", and follow the config's. Accept uses neither.
	Tolerances []string
	// Page asks for Comparison.Page.
	Page bool
}

// Comparison says how two runs differ. It holds neither of their folders open.
type Comparison struct {
	Report *diff.Report
	// Page is the report as HTML, with the figures of both runs.
	Page []byte
	// Run is the run that was made to be compared, if one was.
	Run *Run
}

// Diff compares two stored runs. Each is named by an output folder, a manifest, an archive, the first digits of its id,
// or "golden". The empty name is the last run. The verdict is ErrDiffers if they differ.
func (s *Study) Diff(before, after string, options CompareOptions) (*Comparison, error) {
	file, err := s.config()
	if err != nil {
		return nil, err
	}
	c, err := s.newComparer(file, options)
	if err != nil {
		return nil, err
	}
	old, err := s.open(before)
	if err != nil {
		return nil, err
	}
	defer old.close()
	fresh, err := s.open(after)
	if err != nil {
		return nil, err
	}
	defer fresh.close()
	return c.compare(old, fresh)
}

// Check makes a run, with every cached result hashed, and compares it with the golden set. The verdict is Run's, or
// else Diff's.
func (s *Study) Check(ctx context.Context, order Order, options CompareOptions) (*Comparison, error) {
	p, err := s.planGolden(ctx, order)
	if err != nil {
		return nil, err
	}
	c, err := s.newComparer(p.file, options)
	if err != nil {
		return nil, err
	}
	set, err := s.openGolden()
	if err != nil {
		return nil, err
	}
	if set.builtIn && len(p.graph.Request.Models) == 0 {
		return nil, errors.New("this study has no golden set yet; make one with `repro golden update`")
	}
	set.close() // held while the run is written, it could deadlock with an update that holds the output folder
	run, verdict := p.run(ctx)
	if run == nil {
		return nil, verdict
	}
	fresh := s.reopen(run.Manifest)
	defer fresh.close()
	if set, err = s.openGolden(); err != nil {
		return nil, err
	}
	defer set.close()
	comparison, err := c.compare(set, fresh)
	if comparison == nil {
		return nil, err
	}
	comparison.Run = run
	return comparison, cmp.Or(verdict, err)
}

// Accepted is an update of the golden set, with how the run differs from the old set.
type Accepted struct {
	*Comparison
	Dir string
	// First is set if there was no set to compare with, and Current if there was nothing to accept.
	First, Current bool
}

// Accept makes a run, and replaces the golden set by it. It refuses a run that is partial, failed or non-deterministic.
func (s *Study) Accept(ctx context.Context, order Order, options CompareOptions) (*Accepted, error) {
	p, err := s.planGolden(ctx, order)
	if err == nil {
		err = folder.CheckWritable(s.goldenDir(), true)
	}
	if err != nil {
		return nil, err
	}
	run, verdict := p.run(ctx)
	if run == nil {
		return nil, verdict
	}
	m, err := golden.Manifest(run.Manifest)
	if err != nil {
		return nil, err
	}
	if verdict == ErrDiffers { //nolint:errorlint // a claim that fails is another kind of it
		verdict = errors.New("a run that is not deterministic cannot be golden")
	}
	if verdict != nil {
		return nil, verdict
	}
	fresh := s.reopen(run.Manifest)
	defer fresh.close()

	a := &Accepted{Dir: s.goldenDir()}
	old, err := openFolder(a.Dir)
	if err != nil {
		if golden.Present(a.Dir) {
			s.log.Warn().Msgf("cannot compare with the old set: %v", err)
		}
		old, a.First = &stored{name: "no golden set", manifest: &manifest.Manifest{}}, true
	}
	a.Comparison, err = comparer{Study: s, page: options.Page}.compare(old, fresh)
	old.close()
	if a.Comparison == nil {
		return nil, err
	}
	a.Run = run
	a.Current = a.Report.Outcome == diff.Equal && old.manifest.Provenance == nil && golden.Current(old.manifest, fresh.manifest)
	if a.Current {
		return a, nil
	}
	if err := golden.Replace(a.Dir, m, fresh.files, s.logKept(a.Dir)); err != nil {
		return nil, err
	}
	return a, nil
}

func (s *Study) planGolden(ctx context.Context, order Order) (*plan, error) {
	out, errOut := os.Stat(s.options.Out)
	set, errSet := os.Stat(s.goldenDir())
	switch {
	case errOut == nil && errSet == nil && os.SameFile(out, set):
		return nil, errors.New("the output folder and the golden set must be different folders")
	case order.Shard != "":
		return nil, errors.New("a golden set is a whole run, not a shard of one")
	}
	p, err := s.plan(ctx, order, toRun)
	if err != nil {
		return nil, err
	}
	p.engine.Thorough = true
	return p, nil
}

// comparer has options that were checked before any work.
type comparer struct {
	*Study
	tolerances diff.Tolerances
	page       bool
}

func (s *Study) newComparer(file *config.File, options CompareOptions) (comparer, error) {
	tolerances, err := diff.ParseTolerances(slices.Concat(file.Tolerances, options.Tolerances))
	return comparer{s, tolerances, options.Page}, err
}

func (c comparer) compare(before, after *stored) (*Comparison, error) {
	old, errOld := c.side(before)
	fresh, errFresh := c.side(after)
	if err := cmp.Or(errOld, errFresh); err != nil {
		return nil, err
	}
	report, err := diff.Runs(old, fresh, diff.Options{Tolerances: c.tolerances})
	var page bytes.Buffer
	if err == nil && c.page {
		err = diffpage.Write(&page, report, old, fresh, c.program.Models.WithOwn(after.manifest.Request).Charts())
	}
	if err != nil {
		return nil, err
	}
	if report.Differs() {
		err = ErrDiffers
	}
	return &Comparison{Report: report, Page: page.Bytes()}, err
}
