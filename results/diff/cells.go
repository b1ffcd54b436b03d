package diff

import (
	"math"
	"slices"
	"strconv"

	"example.org/repro/pipeline/table"
)

// cellChanges is a Column with the new rows that its Where and Worst describe.
type cellChanges struct {
	Column
	rows rowSet
}

// comparison gathers the changes between two columns.
type comparison struct {
	Column
	old, new           *table.Column
	changed, tolerated ranking
}

func (p *pairing) compareCells(old, new *table.Column, tolerance Tolerance) *cellChanges {
	if new.Type == table.Label {
		old, new = table.ShareLabels(old, new)
	}
	c := comparison{old: old, new: new, Column: Column{Name: new.Name, Tolerance: tolerance, Numeric: new.Type.IsNumber()}}
	c.changed.rows, c.tolerated.rows = noRows(new.Len()), noRows(new.Len())
	// Otherwise equal words do not prove equal cells.
	byWords := old.Type == new.Type && !old.HasNulls() && !new.HasNulls()
	var was, is [blockRows]uint64
	var partners [blockRows]int32
	for start := 0; start < new.Len() && old.Len() > 0; start += blockRows {
		block := p.oldRow[start:min(start+blockRows, new.Len())]
		for i, partner := range block {
			partners[i] = max(partner, 0)
		}
		old.Gather(was[:], partners[:len(block)])
		new.Words(is[:len(block)], start)
		for i, partner := range block {
			if partner >= 0 && (was[i] != is[i] || !byWords) {
				c.add(int(partner), start+i, was[i], is[i])
			}
		}
	}
	c.Changed, c.Tolerated = c.changed.rows.count(), c.tolerated.rows.count()
	shown := c.changed
	if c.Changed == 0 {
		shown = c.tolerated
	}
	for _, worst := range shown.worst {
		c.Worst = append(c.Worst, Cell{keyText(p.newKey, worst.row), cellText(old, int(p.oldRow[worst.row])), cellText(new, worst.row)})
	}
	return &cellChanges{c.Column, shown.rows}
}

func (c *comparison) add(oldRow, row int, was, is uint64) {
	oldNull, newNull := c.old.IsNull(oldRow), c.new.IsNull(row)
	if oldNull == newNull && (oldNull || c.same(was, is)) {
		return
	}
	from, to := c.old.Type.Float(was), c.new.Type.Float(is)
	switch {
	case !c.Numeric:
		c.changed.add(row, 0)
		return
	case oldNull || newNull || !isFinite(from) || !isFinite(to):
		c.NonFinite++
		c.changed.add(row, math.Inf(1))
		return
	}
	size := math.Abs(to - from)
	if c.old.Type.IsInteger() && c.new.Type.IsInteger() && size < 1<<62 {
		size = math.Abs(float64(int64(is - was))) // exact beyond 2^53 too
	}
	if size > float64(c.MaxAbsolute) {
		c.MaxAbsolute = Size(size)
	}
	if relative := Size(size / math.Abs(from)); relative > c.MaxRelative {
		c.MaxRelative = relative
	}
	if c.Tolerance.allows(size, from) {
		c.tolerated.add(row, size)
	} else {
		c.changed.add(row, size)
	}
}

func (c *comparison) same(was, is uint64) bool {
	if c.old.Type == c.new.Type {
		return was == is
	}
	converted, exact := c.new.Type.Convert(c.old.Type, was)
	return exact && converted == is
}

// ranking is a set of rows that remembers its largest changes, the earlier among equals.
type ranking struct {
	rows  rowSet
	worst []ranked
}

type ranked struct {
	row  int
	size float64
}

func (r *ranking) add(row int, size float64) {
	r.rows.add(row)
	place := len(r.worst)
	for place > 0 && size > r.worst[place-1].size {
		place--
	}
	if place < sampleRows {
		r.worst = slices.Insert(r.worst[:min(len(r.worst), sampleRows-1)], place, ranked{row, size})
	}
}

func cellText(c *table.Column, row int) string {
	switch {
	case c.IsNull(row):
		return "null"
	case c.Type == table.Label:
		return strconv.Quote(c.Label(row))
	}
	return c.Text(row)
}
