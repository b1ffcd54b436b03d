package n400

import (
	"slices"

	"example.org/repro/pipeline/table"
	"example.org/repro/results/source"
	"example.org/repro/stages/n400/n400rows"
)

// facts is the few numbers that the claims need of one trained network.
type facts struct {
	network n400rows.Network
	lessons
	wave          wave
	blank         float64 // the highest simulated ERP without input
	reductions    []n400rows.Reduction
	lowestBinRise map[n400rows.Type]float64 // in the window; the least over the numbers of bins
}

// wave describes the mean over the types of the response to a pair's first item.
type wave struct {
	peakStep  int
	peak, end float64
}

// by lists one measure's reductions, for each type that has two items or more.
func (f *facts) by(m n400rows.Measure) []n400rows.Reduction {
	return slices.DeleteFunc(slices.Clone(f.reductions), func(r n400rows.Reduction) bool { return r.Measure != m })
}

// pair is the two networks of a seed.
type pair struct{ alpha, control *facts }

var factTables = withCohort(n400rows.Waves, n400rows.Blank, n400rows.Reductions, n400rows.Bins)

func readFacts(from *source.Tables) map[int32]pair {
	networks := readCohort(from).networks
	seeds := map[int32]pair{}
	for of := range networks {
		newFacts := func(network n400rows.Network) *facts {
			return &facts{network: network, lessons: networks[n400rows.Replicate{Seed: of.Seed, Network: network}]}
		}
		seeds[of.Seed] = pair{newFacts(n400rows.Alpha), newFacts(n400rows.Control)}
	}
	distil(from, seeds, n400rows.Waves, (*facts).setWave)
	distil(from, seeds, n400rows.Blank, (*facts).setBlank)
	distil(from, seeds, n400rows.Bins, (*facts).setBins)
	distil(from, seeds, n400rows.Reductions, func(f *facts, rows []n400rows.Reduction) { f.reductions = rows })
	return seeds
}

// distil hands over a table one network's part at a time, so that no more than its facts stay in memory.
func distil[Row n400rows.OfNetwork](from *source.Tables, seeds map[int32]pair, t table.Of[Row], into func(*facts, []Row)) {
	for rows := range source.Parts(from, t) {
		if of := rows[0].Whose(); of.Network == n400rows.Alpha {
			into(seeds[of.Seed].alpha, rows)
		} else {
			into(seeds[of.Seed].control, rows)
		}
	}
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
