package network

import (
	"fmt"
	"reflect"

	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/table"
	"example.org/repro/simkernel/erp"
	"example.org/repro/stages/n400/n400rows"
)

// TableBytes estimates the memory that it takes to make and write so many rows: the rows themselves, their columns,
// the index that checks their key, and the file.
func TableBytes[Row any](t table.Of[Row], rows int) int64 {
	return int64(rows) * int64(int(reflect.TypeFor[Row]().Size())+10*len(t.Schema().Fields)+16)
}

// readReserved reads a network's weights, once there is room for as many as the file can hold.
func readReserved(env *stage.Env, t table.Of[n400rows.Weight]) ([]n400rows.Weight, error) {
	const leastRowBytes = 15
	parts := env.Inputs[t.Name()]
	if len(parts) != 1 {
		return nil, fmt.Errorf("table %s has %d networks, where one is needed", t.Name(), len(parts))
	}
	data, err := parts[0].Load()
	if err != nil {
		return nil, err
	}
	if err := env.Reserve(TableBytes(t, len(data)/leastRowBytes)); err != nil {
		return nil, err
	}
	return t.Decode(data)
}

// WeightBytes estimates the memory that the weights of some phases take, in the kernel's form and as a table.
func WeightBytes(s erp.Sizes, phases ...erp.Phase) int64 {
	count := s.Weights(phases...)
	return 4*int64(count) + TableBytes(n400rows.Weights, count)
}
