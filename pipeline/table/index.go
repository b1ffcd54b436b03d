package table

import (
	"fmt"
	"math/bits"
	"strings"
)

// Index finds rows by their key. It is a hash table of 8 bytes a row, which
// works on blocks of rows so that the CPU can overlap their cache misses.
type Index struct {
	key     []*Column
	slots   []uint32 // 0, or row+1 under rowMask and bits of the hash above it
	rowMask uint32
}

// NewIndex indexes one or more columns. A null or a duplicate key is an error.
func NewIndex(key []*Column) (*Index, error) {
	rows := key[0].Len()
	for _, c := range key {
		for row, missing := range c.null {
			if missing {
				return nil, fmt.Errorf("key column %q has no value in row %d", c.Name, row+1)
			}
		}
	}
	x := &Index{key: key, slots: make([]uint32, 2*rows+1), rowMask: 1<<bits.Len(uint(rows)) - 1}
	var b keyBlock
	for start := 0; start < rows; start += blockRows {
		for i, hash := range x.hashBlock(&b, key, start) {
			slot, first := x.probe(hash, key, start+i)
			if first >= 0 {
				return nil, fmt.Errorf("duplicate key: rows %d and %d both have %s", first+1, start+i+1, describeKey(key, first))
			}
			x.slots[slot] = uint32(hash)&^x.rowMask | uint32(start+i+1)
		}
	}
	return x, nil
}

// Find sets found[i] to the indexed row whose key has the words of row start+i
// of key, or to -1. Label columns must share their dictionaries with the indexed ones.
func (x *Index) Find(found []int32, key []*Column, start int) {
	var b keyBlock
	for ; len(found) > 0; start += blockRows {
		rows := found[:min(blockRows, len(found))]
		found = found[len(rows):]
		hashes := x.hashBlock(&b, key, start)[:len(rows)]

		// Guess from the hash alone, then check the guesses column by column.
		var wrong [blockRows]bool
		for i, hash := range hashes {
			_, guess := x.probe(hash, nil, 0)
			rows[i], wrong[i] = int32(max(guess, 0)), guess < 0
		}
		for k := 0; k < len(key) && x.key[0].Len() > 0; k++ {
			var indexed [blockRows]uint64
			x.key[k].Gather(indexed[:], rows)
			key[k].Words(b.words[:len(rows)], start)
			for i := range rows {
				if indexed[i] != b.words[i] {
					wrong[i] = true
				}
			}
		}
		for i, hash := range hashes {
			if wrong[i] {
				_, row := x.probe(hash, key, start+i)
				rows[i] = int32(row)
			}
		}
	}
}

type keyBlock struct {
	hashes, words [blockRows]uint64
}

// hashBlock hashes a block of keys and brings their slots into the cache.
func (x *Index) hashBlock(b *keyBlock, key []*Column, start int) []uint64 {
	n := min(blockRows, key[0].Len()-start)
	hashes, words := b.hashes[:n], b.words[:n]
	clear(hashes)
	for _, c := range key {
		c.Words(words, start)
		for i, word := range words {
			hi, lo := bits.Mul64(hashes[i]^word^0xa0761d6478bd642f, 0x9e3779b97f4a7c15)
			hashes[i] = hi ^ lo
		}
	}
	for i, hash := range hashes {
		words[i] = uint64(x.slots[x.home(hash)])
	}
	return hashes
}

func (x *Index) home(hash uint64) int {
	slot, _ := bits.Mul64(hash, uint64(len(x.slots)))
	return int(slot)
}

// probe returns the slot and the indexed row that match a row of key, or else
// a free slot and -1. With a nil key it compares only the hash.
func (x *Index) probe(hash uint64, key []*Column, row int) (slot, match int) {
	for slot = x.home(hash); x.slots[slot] != 0; {
		if entry := x.slots[slot]; (entry^uint32(hash))&^x.rowMask == 0 {
			if match = int(entry&x.rowMask) - 1; x.sameKey(match, key, row) {
				return slot, match
			}
		}
		if slot++; slot == len(x.slots) {
			slot = 0
		}
	}
	return slot, -1
}

func (x *Index) sameKey(indexed int, key []*Column, row int) bool {
	for k, c := range key {
		if x.key[k].Word(indexed) != c.Word(row) {
			return false
		}
	}
	return true
}

func describeKey(key []*Column, row int) string {
	parts := make([]string, len(key))
	for i, c := range key {
		parts[i] = c.Name + " = " + c.Text(row)
		if c.Type == Label {
			parts[i] = fmt.Sprintf("%s = %q", c.Name, c.Label(row))
		}
	}
	return strings.Join(parts, ", ")
}
