// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest is the candidate fewest edits from name; the first among equals, and "" if there is none.
// A dotted candidate also matches by its last part, so "epsilon" finds "artphone.epsilon".
func Nearest[S ~string](name S, candidates []S) S {
	typed := strings.ToLower(string(name))
	typed = typed[:min(len(typed), 200)]
	var best S
	least := -1
	for _, candidate := range candidates {
		whole := strings.ToLower(string(candidate))
		last := whole[strings.LastIndexByte(whole, '.')+1:]
		edits := min(levenshtein.ComputeDistance(typed, whole), levenshtein.ComputeDistance(typed, last)+1)
		if least < 0 || edits < least {
			best, least = candidate, edits
		}
	}
	return best
}

// Unknown is the error for a name of some kind that is not among the candidates.
func Unknown[S ~string](kind string, name S, candidates []S) error {
	if len(candidates) == 0 {
		return fmt.Errorf("unknown %s %q; there are none", kind, name)
	}
	return fmt.Errorf("unknown %s %q; did you mean %q?", kind, name, Nearest(name, candidates))
}
