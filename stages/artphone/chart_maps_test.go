package artphone

import (
	"testing"

	"example.org/repro/results/figure"
	"example.org/repro/stages/artphone/artrows"
)

func TestRolesDifferWithoutColour(t *testing.T) {
	taken := map[figure.Dash]string{}
	for _, role := range []string{"item", artrows.RolePhoneme, artrows.RoleBiphone, artrows.RoleTarget, artrows.RoleNeighbour} {
		dash := roleStyle(role).Dash
		if other, found := taken[dash]; found {
			t.Errorf("%s and %s have the same pattern", other, role)
		}
		taken[dash] = role
	}
}
