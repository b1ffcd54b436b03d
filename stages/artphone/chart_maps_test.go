package artphone

import (
	"testing"

	"example.org/repro/results/figure"
	"example.org/repro/simkernel/art"
)

func TestRolesDifferWithoutColour(t *testing.T) {
	taken := map[figure.Dash]art.Role{}
	for _, role := range []art.Role{art.Item, art.Phoneme, art.Biphone, art.Target, art.Neighbour} {
		dash := roleStyle(string(role)).Dash
		if other, found := taken[dash]; found {
			t.Errorf("%s and %s have the same pattern", other, role)
		}
		taken[dash] = role
	}
}
