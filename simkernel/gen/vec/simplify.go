package vec

import "slices"

// operations returns what was recorded, less the values that nothing uses.
func (k *Kernel) operations() []*op {
	used := map[*value]bool{}
	needed := func(o *op) bool { return o.dst == nil || used[o.dst] }
	all := slices.Concat(k.finished, k.prologue, k.body)
	for before := -1; before != len(used); { // again and again, since a loop can use what it sets further down
		before = len(used)
		for _, o := range slices.Backward(all) {
			for _, v := range o.src {
				if needed(o) {
					used[v] = true
				}
			}
		}
	}
	return mergeCopies(slices.DeleteFunc(all, func(o *op) bool { return !needed(o) }))
}

// mergeCopies lets an operation write straight to the copy that is its result's only use.
func mergeCopies(ops []*op) []*op {
	var kept []*op
	count := mentions(ops)
	for i, o := range ops {
		if o.code == opCopy && count[o.src[0]] == 2 && ops[i-1].dst == o.src[0] {
			kept[len(kept)-1].dst = o.dst
		} else {
			kept = append(kept, o)
		}
	}
	return kept
}

// mentions counts how often each value is written or read.
func mentions(ops []*op) map[*value]int {
	count := map[*value]int{}
	for _, o := range ops {
		count[o.dst]++
		for _, v := range o.src {
			count[v]++
		}
	}
	return count
}

// inline removes each operation that only fetches a value for one later operation, if that one can fetch it itself.
// A copy gives way to its source; for the others it returns the fetch that each removed value stands for.
// At most one fetch is inlined per operation.
func inline(ops []*op, canFetch func(fetch, user *op) bool) ([]*op, map[*value]*op) {
	count := mentions(ops)
	fetches, fetching := map[*value]*op{}, map[*op]bool{}
	var kept []*op
	for i, fetch := range ops {
		user := soleUser(fetch, ops[i+1:], count)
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
func soleUser(o *op, later []*op, count map[*value]int) *op {
	if o.dst == nil || count[o.dst] != 2 {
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
