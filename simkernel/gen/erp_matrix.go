package main

import "example.org/repro/simkernel/gen/vec"

// A tile is a table of running sums that stays in registers. Its shape sets the speed, but not the order of any sum.
type tile [][]vec.Var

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
	case 1: // Go's compiler spills larger tiles
		heights, vecs = []int{1}, 4
	case 4:
		vecs = 4
	case 16:
		heights, vecs = []int{25, 24, 20, 15, 10, 5, 3, 2, 1}, 1
	}
	k.Lanes(row, vecs, func() {
		weights, out := k.Scalars("weights", "by input, then by output"), k.Vectors("out", "")
		outputs := k.Int("outputs", "")
		k.Tiles(outputs, heights, func(height int) {
			sums := make(tile, height)
			for j := range sums {
				for c := range vecs {
					start := k.Const(0)
					if add {
						start = out.Load(j*row + c*k.Width)
					}
					sums[j] = append(sums[j], k.Var(start))
				}
			}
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
	heights, widths := []int{5, 4, 3, 1}, []int{2, 1}
	switch {
	case k.Width == 1:
		heights = []int{3, 1}
	case k.Registers == 32:
		widths = []int{5, 4, 2, 1}
	}
	in, sums := k.Scalars("in", "by step, then by input"), k.Scalars("sums", "by input, then by output")
	k.Tiles(k.Int("inputs", ""), heights, func(height int) {
		k.If("cold", "in has left the CPU's cache", func() {
			next := in.Copy()
			k.Repeat(k.Int("steps", ""), func() {
				for i := range height {
					next.Prefetch((height + i) * row)
				}
				next.AdvanceBy(k.Int("inStride", "from step to step"))
			})
		})
		delta, corner := k.Scalars("delta", "by step, then by output"), sums.Copy()
		k.Tiles(k.Int("outputs", ""), widths, func(width int) {
			k.Lanes(row, 1, func() { outerTile(k, height, width, in, delta, corner) })
			delta.Advance(width * row)
			corner.Advance(width * row)
		})
		in.Advance(height * row)
		sums.AdvanceBy(k.Int("sumStride", "from input to input").Times(height))
	})
}

// outerTile does one tile of an outerSum, and prefetches the next one's data.
func outerTile(k *vec.Kernel, height, width int, in, delta, corner vec.Ptr) {
	eachRow := func(body func(i int, at vec.Ptr)) {
		at, stride := k.AtLane(corner), k.Int("sumStride", "")
		for i := range height {
			if i > 0 {
				at.AdvanceBy(stride)
			}
			body(i, at)
		}
	}
	load := func(p vec.Ptr, j int) vec.Vec {
		p.Prefetch((j + width) * row)
		return p.Load(j * row)
	}
	sums := make(tile, height)
	eachRow(func(i int, at vec.Ptr) {
		for j := range width {
			sums[i] = append(sums[i], k.Var(load(at, j)))
		}
	})
	in, delta = k.AtLane(in), k.AtLane(delta)
	k.Repeat(k.Int("steps", ""), func() {
		sums.addProducts(func(i int) vec.Vec { return in.Load(i * row) }, func(j int) vec.Vec { return load(delta, j) })
		in.AdvanceBy(k.Int("inStride", ""))
		delta.AdvanceBy(k.Int("deltaStride", ""))
	})
	eachRow(func(i int, at vec.Ptr) {
		for j, sum := range sums[i] {
			at.Store(j*row, sum.Get())
		}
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

func argmax(k *vec.Kernel) {
	k.Lanes(row, 1, func() {
		rows := k.Vectors("rows", "")
		best, winner, index := k.Var(rows.Load(0)), k.Var(k.Const(0)), k.Var(k.Const(0))
		k.Repeat(k.Int("count", "of rows, at most 2^24"), func() {
			x := rows.Load(0)
			winner.Set(x.Greater(best.Get()).Select(index.Get(), winner.Get()))
			best.Set(x.Max(best.Get()))
			index.Accumulate(k.Const(1))
			rows.Advance(row)
		})
		k.Vectors("winners", "one row, which receives the indices").Store(0, winner.Get())
	})
}
