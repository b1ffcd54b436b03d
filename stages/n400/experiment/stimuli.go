package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.org/repro/simkernel/erp"
	"example.org/repro/stages/n400/internal/network"
	"example.org/repro/stages/sheet"
	"example.org/repro/stages/wordlist"
)

// The limits of an experiment.
const (
	maxPairs      = 200_000
	maxConditions = 500
)

var columns = sheet.Columns{Required: []string{"prime", "target", "condition"}}

type pair struct{ condition, prime, target string }

// stimuli is a list of pairs, sorted so that the order of the file's rows is irrelevant.
type stimuli struct {
	pairs    []pair
	patterns map[string]string // of each prime and target
}

func parse(data []byte, alphabet wordlist.Alphabet) (stimuli, error) {
	file, err := sheet.Read(data, columns)
	switch {
	case err != nil:
		return stimuli{}, err
	case len(file.Rows) == 0:
		return stimuli{}, errors.New("there are no pairs below the header")
	case len(file.Rows) > maxPairs:
		return stimuli{}, fmt.Errorf("%d pairs are more than the limit of %d", len(file.Rows), maxPairs)
	}
	s := stimuli{patterns: map[string]string{}}
	lines, labels := map[pair]int{}, conditionLabels{}
	for _, row := range file.Rows {
		p := pair{strings.Join(strings.Fields(row.Get("condition")), " "), wordlist.Normalise(row.Get("prime")), wordlist.Normalise(row.Get("target"))}
		switch first, twice := lines[p]; {
		case p.target == "":
			err = errors.New("the target is missing; only the prime can be blank")
		case twice:
			err = fmt.Errorf("the same pair and condition are already on line %d; a pair gives the same response every time, so to list it twice, give each row a condition of its own", first)
		default:
			err = cmp.Or(labels.add(p.condition), s.spell(p.prime, alphabet), s.spell(p.target, alphabet))
		}
		if err != nil {
			return s, fmt.Errorf("line %d: %w", row.Line, err)
		}
		s.pairs, lines[p] = append(s.pairs, p), row.Line
	}
	slices.SortFunc(s.pairs, func(a, b pair) int {
		return cmp.Or(strings.Compare(a.condition, b.condition), strings.Compare(a.prime, b.prime), strings.Compare(a.target, b.target))
	})
	return s, nil
}

func (s stimuli) spell(item string, alphabet wordlist.Alphabet) (err error) {
	if _, known := s.patterns[item]; !known {
		s.patterns[item], err = alphabet.Encode(item)
	}
	return err
}

// conditionLabels has each condition's label under its lower-case form.
type conditionLabels map[string]string

func (labels conditionLabels) add(label string) error {
	folded := strings.ToLower(label)
	switch earlier, seen := labels[folded]; {
	case label == "":
		return errors.New("the condition is missing")
	case seen && earlier != label:
		return fmt.Errorf("the condition %q differs from %q only in case; spell them alike, or give them different names", label, earlier)
	case !seen && len(labels) == maxConditions:
		return fmt.Errorf("there are more conditions than the limit of %d", maxConditions)
	}
	labels[folded] = label
	return nil
}

// trials gives the pairs as the kernel takes them.
func (s stimuli) trials() (inputs [][]float32, pairs []erp.Pair) {
	indices := map[string]int{}
	index := func(item string) int {
		if _, seen := indices[item]; !seen {
			indices[item], inputs = len(inputs), append(inputs, network.Pattern(s.patterns[item]))
		}
		return indices[item]
	}
	for _, p := range s.pairs {
		pairs = append(pairs, erp.Pair{Prime: index(p.prime), Target: index(p.target)})
	}
	return inputs, pairs
}
