package vec

import (
	"fmt"
	"slices"
	"strings"
)

// listing is what the assembly emitters share: the text so far, where the values live, and the open loops.
type listing struct {
	strings.Builder
	allocation
	kernel string // the name of the arguments' type
	loops  []int
	labels int
}

func (l *listing) emit(mnemonic string, operands ...string) {
	fmt.Fprintf(l, "\t%s\n", strings.TrimSpace(mnemonic+" "+strings.Join(operands, ", ")))
}

// openLoop returns the labels of a new loop's top and end, and closeLoop those of the innermost one.
func (l *listing) openLoop() (top, end string) {
	l.labels++
	l.loops = append(l.loops, l.labels)
	return loopLabels(l.labels)
}

func (l *listing) closeLoop() (top, end string) {
	n := l.loops[len(l.loops)-1]
	l.loops = l.loops[:len(l.loops)-1]
	return loopLabels(n)
}

func loopLabels(n int) (top, end string) { return fmt.Sprint("loop", n), fmt.Sprint("done", n) }

func (l *listing) label(name string) { fmt.Fprintf(l, "%s:\n", name) }

// field addresses an argument, by the offsets that the compiler writes to go_asm.h.
func (l *listing) field(name, base string) string {
	return fmt.Sprintf("%s_%s(%s)", l.kernel, name, base)
}

func immediate(n int) string { return fmt.Sprint("$", n) }

// stride returns by how many bytes a pointer, or by how much a count, moves in n steps.
func stride(v *value, n int) int {
	if v.slice != "" {
		return 4 * n
	}
	return n
}

// inline removes each operation that only fetches a value for one later operation, if that one can fetch it itself.
// A copy gives way to its source; for the others it returns the fetch that each removed value stands for.
// At most one fetch is inlined per operation.
func inline(ops []*op, canFetch func(fetch, user *op) bool) ([]*op, map[*value]*op) {
	mentions := map[*value]int{}
	for _, o := range ops {
		mentions[o.dst]++
		for _, v := range o.src {
			mentions[v]++
		}
	}
	fetches, fetching := map[*value]*op{}, map[*op]bool{}
	var kept []*op
	for i, fetch := range ops {
		user := soleUser(fetch, ops[i+1:], mentions)
		switch {
		case user != nil && fetch.code == opMove && !fetching[fetch]:
			user.src[slices.Index(user.src, fetch.dst)] = fetch.src[0]
		case user != nil && !fetching[user] && canFetch(fetch, user):
			fetches[fetch.dst], fetching[user] = fetch, true
			user.address = fetch.src[0]
		default:
			kept = append(kept, fetch)
		}
	}
	return kept, fetches
}

// soleUser returns the only operation that reads o's result, if nothing in between could change what o read.
func soleUser(o *op, later []*op, mentions map[*value]int) *op {
	if o.dst == nil || mentions[o.dst] != 2 {
		return nil
	}
	for _, next := range later {
		switch {
		case slices.Contains(next.src, o.dst):
			return next
		case next.dst == nil || slices.Contains(o.src, next.dst):
			return nil
		}
	}
	return nil
}
