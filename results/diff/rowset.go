package diff

import (
	"math/bits"
	"slices"
)

// blockRows is how many rows the loops over columns take at a time.
const blockRows = 1024

// rowSet has a bit for each row of a table.
type rowSet []uint64

func noRows(rows int) rowSet { return make(rowSet, (rows+63)/64) }

func allRows(rows int) rowSet {
	s := slices.Repeat(rowSet{^uint64(0)}, (rows+63)/64)
	if rows%64 != 0 {
		s[rows/64] = 1<<(rows%64) - 1
	}
	return s
}

func (s rowSet) add(row int)      { s[row>>6] |= 1 << (row & 63) }
func (s rowSet) has(row int) bool { return s[row>>6]>>(row&63)&1 != 0 }

func (s rowSet) count() int {
	n := 0
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

func (s rowSet) without(other rowSet) rowSet {
	out := make(rowSet, len(s))
	for i := range s {
		out[i] = s[i] &^ other[i]
	}
	return out
}

// rows yields the rows in order.
func (s rowSet) rows(yield func(row int) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(64*i + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}
