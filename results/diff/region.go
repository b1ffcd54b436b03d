package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"example.org/repro/pipeline/table"
)

const (
	// A limit has at most this many values or ranges.
	mostSpans = 4
	// A census stops listing a column's values at this many.
	mostValues = 1 << 14
)

// locate describes the marked rows, among some others, by the values of the
// key and of any text and boolean columns. It keeps only limits that exclude
// rows, and prefers the simplest: "type = pseudoword" to a range of items.
func locate(marked, among rowSet, key, others []*table.Column) Region {
	count := marked.count()
	if count == 0 || count == among.count() {
		return Region{Whole: count > 0}
	}
	columns := slices.Clone(key)
	for _, c := range others {
		isKey := slices.ContainsFunc(key, func(k *table.Column) bool { return k.Name == c.Name })
		if !isKey && !c.Type.IsNumber() && !c.HasNulls() {
			columns = append(columns, c)
		}
	}
	limits := make([]*limit, len(columns))
	var group sync.WaitGroup
	for i, c := range columns {
		group.Go(func() { limits[i] = limitOf(c, marked, among) })
	}
	group.Wait()
	limits = slices.DeleteFunc(limits, func(l *limit) bool { return l == nil })

	inside := countInside(among, limits)
	worstFirst := slices.Clone(limits)
	slices.Reverse(worstFirst)
	slices.SortStableFunc(worstFirst, func(a, b *limit) int {
		return cmp.Or(len(b.Values)-len(a.Values), b.distinct-a.distinct)
	})
	for _, candidate := range worstFirst {
		rest := slices.DeleteFunc(slices.Clone(limits), func(l *limit) bool { return l == candidate })
		if countInside(among, rest) == inside {
			limits = rest
		}
	}
	region := Region{Whole: inside == count}
	for _, l := range limits {
		region.Limits = append(region.Limits, l.Limit)
	}
	return region
}

func countInside(among rowSet, limits []*limit) int {
	for _, l := range limits {
		among = among.without(l.excluded)
	}
	return among.count()
}

type limit struct {
	Limit
	distinct int // values in the column
	excluded rowSet
}

// limitOf confines a column to the marked rows' values, or gives nil if that cannot be said briefly.
func limitOf(c *table.Column, marked, among rowSet) *limit {
	inMarked := takeCensus(c, marked)
	if !c.Type.IsNumber() && len(inMarked.rows) > mostSpans {
		return nil
	}
	inAll := takeCensus(c, among)
	if inAll.complete() && len(inAll.rows) == len(inMarked.rows) {
		return nil
	}
	spans := inMarked.spans(c.Type, inAll)
	l := &limit{Limit{Column: c.Name}, len(inAll.rows), noRows(c.Len())}
	for _, s := range spans {
		l.Values = append(l.Values, s.text(c))
	}
	eachRank(c, among, func(start int, ranks []uint64) {
	rows:
		for i, rank := range ranks {
			for _, s := range spans {
				if rank-s.low.rank <= s.high.rank-s.low.rank {
					continue rows
				}
			}
			l.excluded.add(start + i)
		}
	})
	return l
}

// value is a value of a column, by its rank and a row that has it.
type value struct {
	rank uint64
	row  int
}

// span is the values from low to high.
type span struct{ low, high value }

func (s span) text(c *table.Column) string {
	low, high := c.Text(s.low.row), c.Text(s.high.row)
	switch {
	case s.low.rank == s.high.rank:
		return low
	case strings.Contains(low+high, "-"):
		return low + " to " + high
	}
	return low + "-" + high
}

// census lists the values that some rows have.
type census struct {
	rows map[uint64]int // by rank
	span
}

func (c census) complete() bool { return len(c.rows) < mostValues }

func takeCensus(column *table.Column, rows rowSet) census {
	c := census{rows: map[uint64]int{}}
	// recent spares the map nearly all lookups.
	var recent [1 << 12]struct {
		rank uint64
		set  bool
	}
	eachRank(column, rows, func(start int, ranks []uint64) {
		for i, rank := range ranks {
			seen := &recent[rank*0x9e3779b97f4a7c15>>52]
			if seen.rank == rank && seen.set || !rows.has(start+i) {
				continue
			}
			seen.rank, seen.set = rank, true
			if len(c.rows) == 0 || rank < c.low.rank {
				c.low = value{rank, start + i}
			}
			if len(c.rows) == 0 || rank > c.high.rank {
				c.high = value{rank, start + i}
			}
			if c.complete() {
				c.rows[rank] = start + i
			}
		}
	})
	return c
}

// spans joins numbers that are neighbours among all the column's values. If
// that leaves too many, one span covers them.
func (c census) spans(t table.Type, all census) []span {
	order := slices.Sorted(maps.Keys(all.rows))
	var spans []span
	for _, rank := range slices.Sorted(maps.Keys(c.rows)) {
		v, last := value{rank, c.rows[rank]}, len(spans)-1
		before := rank - 1
		if i, _ := slices.BinarySearch(order, rank); all.complete() && i > 0 {
			before = order[i-1]
		}
		if t.IsNumber() && last >= 0 && spans[last].high.rank == before {
			spans[last].high = v
		} else {
			spans = append(spans, span{v, v})
		}
	}
	if len(spans) > mostSpans || !c.complete() {
		return []span{c.span}
	}
	return spans
}

// eachRank visits the blocks that have any of the rows. A rank is a word that sorts as its value does.
func eachRank(c *table.Column, rows rowSet, visit func(start int, ranks []uint64)) {
	const sign = 1 << 63
	buffer := make([]uint64, blockRows)
	for start := 0; start < c.Len(); start += blockRows {
		ranks := buffer[:min(blockRows, c.Len()-start)]
		if rows[start/64:(start+len(ranks)+63)/64].count() == 0 {
			continue
		}
		c.Words(ranks, start)
		switch {
		case c.Type.IsSigned():
			for i := range ranks {
				ranks[i] ^= sign
			}
		case c.Type.IsFloat():
			for i, word := range ranks {
				ranks[i] ^= uint64(int64(word)>>63) | sign
			}
		}
		visit(start, ranks)
	}
}
