package vec

import (
	"cmp"
	"fmt"
	"slices"
)

// A life is the span of operations in which a value must be kept.
type life struct {
	v           *value
	first, last int
	weight      float64 // how often it is touched, counting each enclosing loop as 8 rounds
}

// overlaps lets a result take the register of an operand that its operation is the last to read.
func (l *life) overlaps(m *life) bool { return l.first < m.last && m.first < l.last }

func lives(ops []*op) []*life {
	var list []*life
	var loops []int
	of := map[*value]*life{}
	for i, o := range ops {
		for _, v := range append([]*value{o.dst, o.address}, o.src...) {
			if v == nil {
				continue
			}
			if of[v] == nil {
				of[v] = &life{v: v, first: i}
				list = append(list, of[v])
			}
			of[v].last = i
			of[v].weight += float64(int(1) << (3 * len(loops)))
		}
		if o.dst != nil { // a result takes its register even if nothing reads it afterwards
			of[o.dst].last = i + 1
		}
		switch o.code {
		case opLoop:
			loops = append(loops, i)
		case opEndLoop:
			start := loops[len(loops)-1]
			loops = loops[:len(loops)-1]
			for _, l := range list {
				if l.first < start && l.last > start { // the next round needs it again
					l.last = i + 1
				}
			}
		}
	}
	return list
}

// assign gives each value one of so many registers for its whole life, the most densely used first.
// It returns the registers' numbers, and the values that found none.
func assign(list []*life, registers int) (numbers map[*value]int, left []*life) {
	list = slices.Clone(list)
	density := func(l *life) float64 { return l.weight / float64(l.last-l.first) }
	slices.SortStableFunc(list, func(a, b *life) int { return cmp.Compare(density(b), density(a)) })
	var kept []*life
	var load []int // how many kept values are live after each operation
	for _, l := range list {
		load = append(load, make([]int, max(0, l.last-len(load)))...)
		if span := load[l.first:l.last]; slices.Max(span) < registers {
			kept = append(kept, l)
			for i := range span {
				span[i]++
			}
		} else {
			left = append(left, l)
		}
	}
	// Taken in order of birth, spans never need more registers than are live at once.
	slices.SortStableFunc(kept, func(a, b *life) int { return a.first - b.first })
	numbers = map[*value]int{}
	holders := make([]*life, registers)
	for _, l := range kept {
		r := slices.IndexFunc(holders, func(h *life) bool { return h == nil || !h.overlaps(l) })
		holders[r], numbers[l.v] = l, r
	}
	return numbers, left
}

// A registerFile counts what a machine has to give.
type registerFile struct {
	vectors  int
	scratch  int // of the vectors, kept back when values spill or an operation needs a temporary
	masks    int // 0 if masks live in vector registers
	integers int
}

// An allocation says where each value lives.
type allocation struct {
	register map[*value]int
	slot     map[*value]int // on the stack, for the vectors without a register
	slots    int
}

// allocate places every value but those that were inlined.
func allocate(ops []*op, inlined map[*value]*op, file registerFile, needsScratch bool) allocation {
	byKind := map[kind][]*life{}
	for _, l := range lives(ops) {
		kind := l.v.kind
		if kind == maskKind && file.masks == 0 {
			kind = vectorKind
		}
		if inlined[l.v] == nil {
			byKind[kind] = append(byKind[kind], l)
		}
	}
	var a allocation
	var spilled []*life
	if a.register, spilled = assign(byKind[vectorKind], file.vectors); needsScratch || len(spilled) > 0 {
		a.register, spilled = assign(byKind[vectorKind], file.vectors-file.scratch)
	}
	a.slot, _ = assign(spilled, len(spilled))
	for _, slot := range a.slot {
		a.slots = max(a.slots, slot+1)
	}
	for kind, count := range map[kind]int{maskKind: file.masks, integerKind: file.integers} {
		numbers, left := assign(byKind[kind], count)
		if len(left) > 0 {
			panic(fmt.Sprintf("more than %d masks, or pointers and counts, are live at once", count))
		}
		for v, r := range numbers {
			a.register[v] = r
		}
	}
	return a
}
