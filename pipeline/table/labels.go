package table

import "slices"

// indexWidth is the size of the narrowest index for a dictionary. Indexes are
// signed because pandas and R need that.
func indexWidth(labels int) int {
	switch {
	case labels <= 1<<7:
		return 1
	case labels <= 1<<15:
		return 2
	}
	return 4
}

func indexType(width int) Type {
	return [...]Type{1: Int8, 2: Int16, 4: Int32, 8: Int64}[width]
}

// blank returns a column of zeros.
func blank(field Field, labels []string, rows int) *Column {
	width := field.Type.width()
	if field.Type == Label {
		width = indexWidth(len(labels))
	}
	return &Column{Field: field, data: make([]byte, rows*width), width: width, labels: labels}
}

// missing returns a column of nulls.
func missing(field Field, rows int) *Column {
	c := blank(field, nil, rows)
	c.setNull(slices.Repeat([]bool{true}, rows))
	return c
}

// labelCoder numbers labels in their order of appearance.
type labelCoder struct {
	codes  map[string]uint32
	labels []string
}

func (l *labelCoder) code(label string) uint32 {
	code, ok := l.codes[label]
	if !ok {
		if l.codes == nil {
			l.codes = map[string]uint32{}
		}
		code = uint32(len(l.labels))
		l.codes[label] = code
		l.labels = append(l.labels, label)
	}
	return code
}

func sortedSet(labels ...[]string) []string {
	all := slices.Concat(labels...)
	slices.Sort(all)
	return slices.Compact(all)
}

// positions finds each label in a sorted dictionary. One that no row has need not be there.
func positions(labels, dictionary []string) []int {
	found := make([]int, max(1, len(labels))) // a null's index is 0 even without labels
	for i, label := range labels {
		found[i], _ = slices.BinarySearch(dictionary, label)
	}
	return found
}

// copyRows copies n rows, whose labels must be in dst's dictionary. It leaves it to setNull to clear what lies under a null.
func copyRows(dst *Column, to int, src *Column, from, n int) {
	if src.null != nil {
		if dst.null == nil {
			dst.null = make([]bool, dst.Len())
		}
		copy(dst.null[to:], src.null[from:from+n])
	}
	if src.Type != Label && !src.Type.IsFloat() {
		copy(dst.data[to*dst.width:], src.data[from*src.width:][:n*src.width])
		return
	}
	codes := positions(src.labels, dst.labels)
	src.eachBlock(from, from+n, func(start int, words []uint64) {
		if src.Type == Label {
			for i, word := range words {
				words[i] = uint64(codes[word])
			}
		}
		dst.store(to+start-from, words)
	})
}

// withLabels recodes c, whose own labels may be in any order, by a sorted dictionary that holds them all.
func (c *Column) withLabels(dictionary []string) *Column {
	if slices.Equal(c.labels, dictionary) && c.width == indexWidth(len(dictionary)) {
		return c
	}
	out := blank(c.Field, dictionary, c.Len())
	copyRows(out, 0, c, 0, c.Len())
	out.setNull(out.null)
	return out
}

// usedLabels returns the labels that some row has.
func (c *Column) usedLabels() []string {
	if len(c.labels) == 0 {
		return nil
	}
	used := make([]bool, len(c.labels))
	c.eachBlock(0, c.Len(), func(start int, words []uint64) {
		for i, word := range words {
			if !c.IsNull(start + i) {
				used[word] = true
			}
		}
	})
	var labels []string
	for i, label := range c.labels {
		if used[i] {
			labels = append(labels, label)
		}
	}
	return labels
}

// ShareLabels returns two Label columns with one dictionary, so that their words can be compared.
func ShareLabels(a, b *Column) (*Column, *Column) {
	if slices.Equal(a.labels, b.labels) {
		return a, b
	}
	dictionary := sortedSet(a.labels, b.labels)
	return a.withLabels(dictionary), b.withLabels(dictionary)
}
