package pairs

import (
	"example.org/repro/simkernel/erp"
	"example.org/repro/simkernel/rng"
	"example.org/repro/stages/n400/internal/network"
	"example.org/repro/stages/n400/n400rows"
)

// design lists the trials: type by type, target by target, the repetition and then the unrelated primes.
type design struct {
	replicate n400rows.Replicate
	items     []n400rows.Item
	pairs     []erp.Pair
	groups    []group
}

// group is the trials of one type.
type group struct {
	typ    n400rows.Type
	primes int   // unrelated ones per target; 0 if the type has one item
	starts []int // the index in pairs of each target's repetition
}

func newDesign(items []n400rows.Item, p Params) (design, error) {
	d := design{replicate: network.Replicate(p.Replicate), items: items}
	for _, typ := range n400rows.Types {
		var members []int
		for i, item := range items {
			if item.Type == typ {
				members = append(members, i)
			}
		}
		if len(members) == 0 {
			continue
		}
		g := group{typ: typ, primes: min(p.Primes, len(members)-1)}
		if err := p.Layout.CheckSize(len(d.pairs) + len(members)*(1+g.primes)); err != nil {
			return d, err
		}
		// The seed seats the type's items in a ring, and a target's primes are the next ones round it.
		seats := rng.Stream(uint64(p.Seed), "ring/"+string(typ)).Perm(len(members))
		ring := make([]int, len(members))
		for i, seat := range seats {
			ring[seat] = members[i]
		}
		for i, target := range members {
			g.starts = append(g.starts, len(d.pairs))
			for ahead := range 1 + g.primes {
				d.pairs = append(d.pairs, erp.Pair{Prime: ring[(seats[i]+ahead)%len(ring)], Target: target})
			}
		}
		d.groups = append(d.groups, g)
	}
	return d, nil
}

// conditions lists those that the group has.
func (g group) conditions() []n400rows.Condition {
	return n400rows.Conditions[:1+min(g.primes, 1)]
}

// trials gives the range in pairs of a target's trials in one condition.
func (g group) trials(start int, c n400rows.Condition) (from, to int) {
	if c == n400rows.Repeated {
		return start, start + 1
	}
	return start + 1, start + 1 + g.primes
}
