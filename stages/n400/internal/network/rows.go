package network

import (
	"fmt"

	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/table"
	"example.org/repro/simkernel/erp"
	"example.org/repro/stages/n400/n400rows"
)

// Replicate is the key of a task's rows.
func Replicate(r stage.Replicate) n400rows.Replicate {
	return n400rows.Replicate{Seed: r.Seed, Network: n400rows.Network(r.Network)}
}

// WeightRows lists the weights of some phases.
func WeightRows(of n400rows.Replicate, w erp.Weights, phases ...erp.Phase) []n400rows.Weight {
	count := 0
	for _, m := range w {
		count += len(m.Values)
	}
	rows := make([]n400rows.Weight, 0, count)
	for _, phase := range phases {
		for _, p := range phase.Projections() {
			m := w[p]
			for from := range m.From {
				for to := range m.To {
					rows = append(rows, n400rows.Weight{
						Replicate: of, From: string(p.From), To: string(p.To),
						FromUnit: int16(from + 1), ToUnit: int16(to + 1), Value: m.At(from, to),
					})
				}
			}
		}
	}
	return rows
}

// ReadWeights reads one network's weights, and the sizes of the layers that they cover.
func ReadWeights(env *stage.Env, t table.Of[n400rows.Weight]) (erp.Weights, erp.Sizes, error) {
	rows, err := readReserved(env, t)
	if err != nil {
		return nil, erp.Sizes{}, err
	}
	units := map[erp.Layer]int{}
	for _, row := range rows {
		if erp.Layer(row.From) == erp.Bias {
			units[erp.Layer(row.To)]++
		}
	}
	sizes := erp.Sizes{
		Input: units[erp.Autoencoder], Hidden1: units[erp.Hidden1],
		Hidden2: units[erp.Hidden2], Semantics: units[erp.Semantics], Cleanup: units[erp.Cleanup],
	}
	w := erp.Weights{}
	for _, row := range rows {
		p := erp.Projection{From: erp.Layer(row.From), To: erp.Layer(row.To)}
		m, seen := w[p]
		if !seen {
			m = erp.NewMatrix(sizes, p)
			w[p] = m
		}
		from, to := int(row.FromUnit)-1, int(row.ToUnit)-1
		if from < 0 || from >= m.From || to < 0 || to >= m.To {
			return nil, sizes, fmt.Errorf("table %s: %s has no weight from unit %d to unit %d", t.Name(), p, row.FromUnit, row.ToUnit)
		}
		m.Set(from, to, row.Value)
	}
	return w, sizes, nil
}
