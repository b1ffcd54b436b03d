package main

import "example.org/repro/simkernel/gen/vec"

// A tile is a table of running sums that stays in registers. Its shape sets the speed, but not the order of any sum.
type tile [][]vec.Var

func newTile(k *vec.Kernel, rows, columns int, start func(r, c int) vec.Vec) tile {
	t := make(tile, rows)
	for r := range t {
		for c := range columns {
			t[r] = append(t[r], k.Var(start(r, c)))
		}
	}
	return t
}

// addProducts adds left(r) × right(c) to every sum.
func (t tile) addProducts(left, right func(int) vec.Vec) {
	rights := make([]vec.Vec, len(t[0]))
	for c := range rights {
		rights[c] = right(c)
	}
	for r, sums := range t {
		factor := left(r)
		for c, sum := range sums {
			sum.Accumulate(factor.Mul(rights[c]))
		}
	}
}

// product is out_j = Σ_i w_ij in_i, with i ascending.
func product(k *vec.Kernel, add bool) {
	heights, vecs := []int{5, 2, 1}, 2
	switch k.Width {
	case 4:
		vecs = 4
	case 16:
		heights, vecs = []int{10, 5, 2, 1}, 1
	}
	k.Lanes(row, vecs, func() {
		weights, out := k.Scalars("weights", "by input, then by output"), k.Vectors("out", "")
		outputs := k.Int("outputs", "")
		k.Tiles(outputs, heights, func(height int) {
			sums := newTile(k, height, vecs, func(j, c int) vec.Vec {
				if add {
					return out.Load(j*row + c*k.Width)
				}
				return k.Const(0)
			})
			w, in := weights.Copy(), k.Vectors("in", "")
			k.Repeat(k.Int("inputs", ""), func() {
				sums.addProducts(w.Broadcast, func(c int) vec.Vec { return in.Load(c * k.Width) })
				w.AdvanceBy(outputs)
				in.Advance(row)
			})
			for j := range sums {
				for c, sum := range sums[j] {
					out.Store(j*row+c*k.Width, sum.Get())
				}
			}
			weights.Advance(height)
			out.Advance(height * row)
		})
	})
}

// outerSum is sums_ij += Σ_t in_i(t) delta_j(t), with t ascending.
func outerSum(k *vec.Kernel) {
	heights, widths := []int{2, 1}, []int{5, 1}
	if k.Registers == 32 {
		heights = []int{5, 2, 1}
	}
	inRows, sumRows := k.Scalars("in", "by step, then by input"), k.Scalars("sums", "by input, then by output")
	k.Tiles(k.Int("inputs", ""), heights, func(height int) {
		deltaRows, corner := k.Scalars("delta", "by step, then by output"), sumRows.Copy()
		k.Tiles(k.Int("outputs", ""), widths, func(width int) {
			k.Lanes(row, 1, func() {
				at := k.AtLane(corner)
				sums := newTile(k, height, width, func(i, j int) vec.Vec {
					if i > 0 && j == 0 {
						at.AdvanceBy(k.Int("outputs", "").Times(row))
					}
					return at.Load(j * row)
				})
				in, delta := k.AtLane(inRows), k.AtLane(deltaRows)
				k.Repeat(k.Int("steps", ""), func() {
					sums.addProducts(func(i int) vec.Vec { return in.Load(i * row) }, func(j int) vec.Vec { return delta.Load(j * row) })
					in.AdvanceBy(k.Int("inStride", "from step to step"))
					delta.AdvanceBy(k.Int("deltaStride", ""))
				})
				at = k.AtLane(corner)
				for i := range sums {
					for j, sum := range sums[i] {
						at.Store(j*row, sum.Get())
					}
					if i < height-1 {
						at.AdvanceBy(k.Int("outputs", "").Times(row))
					}
				}
			})
			deltaRows.Advance(width * row)
			corner.Advance(width * row)
		})
		inRows.Advance(height * row)
		sumRows.AdvanceBy(k.Int("outputs", "").Times(height * row))
	})
}

// sumLanes adds neighbours, then neighbouring pairs, and so on.
func sumLanes(k *vec.Kernel) {
	rows, totals := k.Vectors("rows", ""), k.Vectors("totals", "receives a number for each row")
	var tree func(first, n int) vec.Vec
	tree = func(first, n int) vec.Vec {
		if n > 1 {
			return tree(first, n/2).PairSums(tree(first+n/2, n/2))
		}
		x := rows.Load(first * k.Width)
		rows.Store(first*k.Width, k.Const(0))
		return x
	}
	k.Tiles(k.Int("count", "of rows, a multiple of 16"), []int{k.Width}, func(n int) {
		totals.Store(0, tree(0, row))
		rows.Advance(n * row)
		totals.Advance(n)
	})
}
