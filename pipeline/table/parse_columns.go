package table

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

func (f *file) readColumns() []*Column {
	dictionaries := f.readDictionaries()
	columns := make([]*Column, len(f.layouts))
	chunks := make([]*Column, len(f.batches))
	for i, l := range f.layouts {
		field := f.schema.Fields[i]
		stored, id := field, l.id
		if l.index != 0 {
			stored.Type, id = l.index, idInt
		}
		for j, b := range f.batches {
			chunks[j] = b.nextArray(stored, id)
		}
		columns[i] = f.concat(stored, chunks)
		if l.index != 0 {
			columns[i] = f.lookUp(field, columns[i], f.concat(field, dictionaries[l.dictionary]))
		}
	}
	return columns
}

// readDictionaries returns the chunks of each dictionary by its id.
func (f *file) readDictionaries() map[int64][]*Column {
	users := map[int64]int{}
	for i, l := range f.layouts {
		if l.index != 0 {
			other, shared := users[l.dictionary]
			require(!shared || f.schema.Fields[other].Type == f.schema.Fields[i].Type, "a dictionary has two types")
			users[l.dictionary] = i
		}
	}
	chunks := map[int64][]*Column{}
	f.eachMessage(footerDictionaries, kindDictionary, func(header *object, body []byte) {
		id := header.int64(dictionaryID)
		user, ok := users[id]
		require(ok, "a dictionary belongs to no column")
		require(chunks[id] == nil || header.byte(dictionaryIsDelta) != 0, "a dictionary is given twice")
		b := f.newBatch(header.child(dictionaryData), body)
		chunks[id] = append(chunks[id], b.nextArray(f.schema.Fields[user], f.layouts[user].id))
	})
	return chunks
}

func (b *batch) nextArray(field Field, id byte) *Column {
	nulls := b.nextNode()
	if id == idNull {
		b.spend(1, 256)
		b.spend(b.rows, field.Type.width()+1)
		if b.bareNulls += b.rows; b.bareNulls > baseNulls+nullsPerByte*len(b.data) {
			refuse("column %q has no type, and too many rows for so small a file; give it a type, such as float", field.Name)
		}
		return missing(field, b.rows)
	}
	null := b.nextNulls(nulls)
	values := b.nextBuffer()
	c := &Column{Field: field, width: field.Type.width()}
	switch field.Type {
	case Label:
		b.readLabels(c, id, values, null)
		c = c.withLabels(sortedSet(c.labels))
	case Bool:
		values = section(values, 0, (b.rows+7)/8)
		b.spend(b.rows, 1)
		c.data = make([]byte, b.rows)
		for row := range c.data {
			c.data[row] = values[row/8] >> (row % 8) & 1
		}
	default:
		c.data = section(values, 0, b.rows*c.width)
		b.spend(b.rows, c.width)
		if null != nil {
			c.data = bytes.Clone(c.data)
		}
	}
	c.setNull(null)
	return c
}

// readLabels codes an array of strings in their order of appearance.
func (b *batch) readLabels(c *Column, id byte, values []byte, null []bool) {
	textOf := b.strings(id, values)
	b.spend(b.rows, c.width)
	c.data = make([]byte, b.rows*c.width)
	var coder labelCoder
	for row := range b.rows {
		if null != nil && null[row] {
			continue
		}
		text := textOf(row)
		b.spend(len(text), 1)
		code, ok := coder.codes[string(text)]
		if !ok {
			if !utf8.Valid(text) {
				refuse("column %q holds text that is not valid UTF-8", c.Name)
			}
			b.spend(1, 64)
			code = coder.code(string(text))
		}
		view[uint32](c.data)[row] = code
	}
	c.labels = coder.labels
}

// strings returns the accessor for one of Arrow's three layouts of text.
func (b *batch) strings(id byte, values []byte) func(row int) []byte {
	switch id {
	case idUtf8:
		return byOffsets(view[int32](values), b.nextBuffer(), b.rows)
	case idLargeUtf8:
		return byOffsets(view[int64](values), b.nextBuffer(), b.rows)
	}
	const viewSize, inlineSize = 16, 12
	values = section(values, 0, b.rows*viewSize)
	require(len(b.viewBuffers) > 0, "a count of buffers is missing")
	var buffers [][]byte
	for range b.viewBuffers[0] {
		buffers = append(buffers, b.nextBuffer())
	}
	b.viewBuffers = b.viewBuffers[1:]
	return func(row int) []byte {
		entry := values[row*viewSize:][:viewSize]
		v := view[int32](entry) // size, prefix, buffer, offset
		if v[0] <= inlineSize {
			return section(entry, 4, int(v[0]))
		}
		require(0 <= v[2] && int(v[2]) < len(buffers), "a buffer is missing")
		return section(buffers[v[2]], int(v[3]), int(v[0]))
	}
}

func byOffsets[T int32 | int64](offsets []T, text []byte, rows int) func(int) []byte {
	require(rows == 0 || len(offsets) > rows, "a column of text is too short")
	return func(row int) []byte { return section(text, int(offsets[row]), int(offsets[row+1])-int(offsets[row])) }
}

func (f *file) concat(field Field, chunks []*Column) *Column {
	if len(chunks) == 1 {
		return chunks[0]
	}
	rows := 0
	var labels []string
	for _, c := range chunks {
		f.spend(len(c.data)+16*len(c.labels)+64, 1)
		rows += c.Len()
		labels = append(labels, c.labels...)
	}
	out := blank(field, sortedSet(labels), rows)
	start := 0
	for _, c := range chunks {
		copyRows(out, start, c, 0, c.Len())
		start += c.Len()
	}
	out.setNull(out.null)
	return out
}

// lookUp resolves dictionary indexes. Those of a canonical file are kept as they are.
func (f *file) lookUp(field Field, indexes, dictionary *Column) *Column {
	rows, size := indexes.Len(), uint64(dictionary.Len())
	f.spend(dictionary.Len(), 8)
	values := make([]uint64, size+1) // a null's index is 0 even without values
	dictionary.Words(values[:size], 0)
	indexes.eachBlock(0, rows, func(start int, words []uint64) {
		for i, word := range words {
			if word >= size {
				require(indexes.IsNull(start+i), "an index lies outside its dictionary")
			}
		}
	})
	if field.Type == Label && indexes.Type.IsSigned() && !dictionary.HasNulls() &&
		len(dictionary.labels) == dictionary.Len() && slices.IsSorted(values[:size]) {
		return &Column{field, indexes.data, indexes.width, dictionary.labels, indexes.null}
	}
	f.spend(rows, field.Type.width()+1)
	out := blank(field, dictionary.labels, rows)
	null := make([]bool, rows)
	indexes.eachBlock(0, rows, func(start int, words []uint64) {
		for i, word := range words {
			null[start+i] = indexes.IsNull(start+i) || dictionary.IsNull(int(word))
			words[i] = values[word]
		}
		out.store(start, words)
	})
	out.setNull(null)
	return out
}
