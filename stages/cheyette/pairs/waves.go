package pairs

import (
	"example.org/repro/simkernel/sample"
	"example.org/repro/stages/cheyette/cheyrows"
)

type curve struct {
	condition cheyrows.Condition
	targets   string
	tick      int16
}

// means averages the targets' mean waves.
type means map[curve]sample.Sample

func (m means) add(condition cheyrows.Condition, w cheyrows.Word, sum *tally) {
	frequency, richness := map[bool]string{true: "frequent", false: "rare"}, map[bool]string{true: "rich", false: "poor"}
	for _, targets := range []string{"all", frequency[w.Frequent], richness[w.Rich]} {
		for tick := int16(1); tick <= word; tick++ {
			at := curve{condition, targets, tick}
			mean := m[at]
			mean.Add(sum.wave[tick] / float64(sum.primes))
			m[at] = mean
		}
	}
}

func (m means) rows(whose cheyrows.Replicate) (rows []cheyrows.WaveSample) {
	for _, condition := range cheyrows.Conditions {
		for _, targets := range []string{"all", "frequent", "rare", "rich", "poor"} {
			for tick := int16(1); tick <= word; tick++ {
				if mean := m[curve{condition, targets, tick}]; mean.N > 0 {
					rows = append(rows, cheyrows.WaveSample{Replicate: whose, Condition: condition, Targets: targets, Tick: tick, Value: float32(mean.Mean)})
				}
			}
		}
	}
	return rows
}
