package claims

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/table"
	"example.org/repro/simkernel/erp"
	"example.org/repro/stages/n400/internal/learning"
	"example.org/repro/stages/n400/n400rows"
)

// facts is the few numbers that the claims need of one trained network.
type facts struct {
	network             n400rows.Network
	spellings, meanings accuracy
	wave                wave
	blank               float64 // the highest simulated ERP without input
	reductions          []n400rows.Reduction
	lowestBinRise       map[n400rows.Type]float64 // in the window; the least over the numbers of bins
}

type accuracy struct{ items, nearest, strict int }

// wave describes the mean over the types of the response to a pair's first item.
type wave struct {
	peakStep  int
	peak, end float64
}

func (f *facts) learned() bool {
	return f.spellings.nearest >= learning.Needed(erp.Early, f.spellings.items) &&
		f.meanings.nearest >= learning.Needed(erp.Late, f.meanings.items)
}

// by lists one measure's reductions, for each type that has two items or more.
func (f *facts) by(m n400rows.Measure) []n400rows.Reduction {
	return slices.DeleteFunc(slices.Clone(f.reductions), func(r n400rows.Reduction) bool { return r.Measure != m })
}

// seedFacts is the two networks of a seed.
type seedFacts struct {
	seed           int32
	alpha, control *facts
}

func (s seedFacts) both() []*facts { return []*facts{s.alpha, s.control} }

type factsByReplicate map[n400rows.Replicate]*facts

// distil hands over a table one network's part at a time, so that no more than its facts stay in memory.
func distil[Row any](env *stage.Env, all factsByReplicate, t table.Of[Row], replicate func(Row) n400rows.Replicate, into func(*facts, []Row)) error {
	return stage.Each(env, t, func(_ int, rows []Row) error {
		if len(rows) == 0 {
			return nil
		}
		of := replicate(rows[0])
		if all[of] == nil {
			all[of] = &facts{network: of.Network}
		}
		into(all[of], rows)
		return nil
	})
}

func readSeeds(env *stage.Env) ([]seedFacts, error) {
	all := factsByReplicate{}
	ofScore := func(r n400rows.Score) n400rows.Replicate { return r.Replicate }
	err := cmp.Or(
		distil(env, all, n400rows.PretrainAccuracy, ofScore, func(f *facts, rows []n400rows.Score) { f.spellings = accuracyOf(rows) }),
		distil(env, all, n400rows.TrainAccuracy, ofScore, func(f *facts, rows []n400rows.Score) { f.meanings = accuracyOf(rows) }),
		distil(env, all, n400rows.Waves, func(r n400rows.WaveSample) n400rows.Replicate { return r.Replicate }, (*facts).setWave),
		distil(env, all, n400rows.Blank, func(r n400rows.BlankSample) n400rows.Replicate { return r.Replicate }, (*facts).setBlank),
		distil(env, all, n400rows.Bins, func(r n400rows.Bin) n400rows.Replicate { return r.Replicate }, (*facts).setBins),
		distil(env, all, n400rows.Reductions, func(r n400rows.Reduction) n400rows.Replicate { return r.Replicate },
			func(f *facts, rows []n400rows.Reduction) { f.reductions = rows }),
	)
	if err != nil {
		return nil, err
	}
	bySeed := map[int32]seedFacts{}
	for of := range all {
		bySeed[of.Seed] = seedFacts{
			seed:    of.Seed,
			alpha:   all[n400rows.Replicate{Seed: of.Seed, Network: n400rows.Alpha}],
			control: all[n400rows.Replicate{Seed: of.Seed, Network: n400rows.Control}],
		}
	}
	seeds := slices.SortedFunc(maps.Values(bySeed), func(a, b seedFacts) int { return cmp.Compare(a.seed, b.seed) })
	for _, s := range seeds {
		if slices.Contains(s.both(), nil) {
			return nil, fmt.Errorf("seed %d needs both the alpha network and its control", s.seed)
		}
	}
	return seeds, nil
}

func accuracyOf(scores []n400rows.Score) accuracy {
	a := accuracy{items: len(scores)}
	for _, s := range scores {
		if s.Nearest {
			a.nearest++
		}
		if s.Strict {
			a.strict++
		}
	}
	return a
}

func (f *facts) setWave(points []n400rows.WaveSample) {
	sums, types := map[int]float64{}, 0.0
	for _, p := range points {
		if p.Condition == n400rows.Repeated && p.Showing == n400rows.ShowingPrime {
			sums[int(p.Step)] += float64(p.Value)
			if p.Step == 1 {
				types++
			}
		}
	}
	for step := 1; step <= len(sums); step++ {
		if f.wave.end = sums[step] / types; f.wave.end > f.wave.peak {
			f.wave.peakStep, f.wave.peak = step, f.wave.end
		}
	}
}

func (f *facts) setBlank(points []n400rows.BlankSample) {
	for _, p := range points {
		f.blank = max(f.blank, float64(p.Value))
	}
}

func (f *facts) setBins(bins []n400rows.Bin) {
	type cut struct {
		typ  n400rows.Type
		bins int16
	}
	lowest := map[n400rows.Condition]map[cut]float64{n400rows.Repeated: {}, n400rows.Unrelated: {}}
	for _, b := range bins {
		if b.Span == n400rows.Window && b.Bin == 1 {
			lowest[b.Condition][cut{b.Type, b.Bins}] = float64(b.Share)
		}
	}
	f.lowestBinRise = map[n400rows.Type]float64{}
	for c, unrelated := range lowest[n400rows.Unrelated] {
		rise := lowest[n400rows.Repeated][c] - unrelated
		if least, seen := f.lowestBinRise[c.typ]; !seen || rise < least {
			f.lowestBinRise[c.typ] = rise
		}
	}
}
