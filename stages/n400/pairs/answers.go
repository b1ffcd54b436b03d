package pairs

import (
	"slices"

	"example.org/repro/simkernel/erp"
)

// answers scores each item as Laszlo and Plaut (2011) do: by the nearest target, a nonword's having all units off.
type answers struct {
	pairs   []erp.Pair
	step    int     // a first item's last
	targets [][]int // the units that are on, for each item
	output  []float64
	right   []bool // for each item
}

func newAnswers(d design, step, units int) *answers {
	a := &answers{
		pairs: d.pairs, step: step, targets: make([][]int, len(d.items)), output: make([]float64, units), right: make([]bool, len(d.items)),
	}
	for i, item := range d.items {
		for unit, bit := range item.Meaning {
			if bit == '1' {
				a.targets[i] = append(a.targets[i], unit)
			}
		}
	}
	return a
}

// add scores the first item of each repetition.
func (a *answers) add(activity *erp.Activity) {
	for i, index := range activity.Pairs {
		item := a.pairs[index].Prime
		if item != a.pairs[index].Target {
			continue
		}
		for unit := range a.output {
			a.output[unit] = float64(activity.At(i, a.step, unit))
		}
		own := a.distance(a.targets[item])
		a.right[item] = own <= 0 && !slices.ContainsFunc(a.targets, func(on []int) bool { return a.distance(on) < own })
	}
}

// distance is the squared distance from the output to a target, less that to the target with all units off.
func (a *answers) distance(on []int) float64 {
	var sum float64
	for _, unit := range on {
		sum += 1 - float64(2*a.output[unit])
	}
	return sum
}
