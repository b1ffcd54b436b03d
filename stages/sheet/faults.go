package sheet

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// shownFaults is how many faults of one kind are spelt out.
const shownFaults = 10

// Faults collects what is wrong with a file, so that one run reports it all. The zero value is ready to use.
type Faults struct {
	kinds []*faultKind
	count int
}

type faultKind struct {
	format, advice string
	shown          []string
	count          int
}

// Add records a fault. Those with the same advice and format are of one kind, and the advice, if any, is given once.
func (f *Faults) Add(line int, advice, format string, args ...any) {
	i := slices.IndexFunc(f.kinds, func(k *faultKind) bool { return k.format == format && k.advice == advice })
	if i < 0 {
		i, f.kinds = len(f.kinds), append(f.kinds, &faultKind{format: format, advice: advice})
	}
	k := f.kinds[i]
	if k.count < shownFaults {
		k.shown = append(k.shown, fmt.Sprintf("line %d: ", line)+fmt.Sprintf(format, args...))
	}
	k.count++
	f.count++
}

// Err is nil if there is no fault.
func (f *Faults) Err() error {
	switch f.count {
	case 0:
		return nil
	case 1:
		return errors.New(strings.TrimSuffix(f.kinds[0].shown[0]+"; "+f.kinds[0].advice, "; "))
	}
	var lines []string
	for _, k := range f.kinds {
		lines = append(lines, k.shown...)
		if k.count > shownFaults {
			lines = append(lines, fmt.Sprintf("and %d more like these", k.count-shownFaults))
		}
		if k.advice != "" {
			lines = append(lines, "  to mend: "+k.advice)
		}
	}
	return fmt.Errorf("%d faults\n  %s", f.count, strings.Join(lines, "\n  "))
}

// Some quotes the first few names, and counts the rest.
func Some(names []string, few int) string {
	var quoted []string
	for _, name := range names[:min(len(names), few)] {
		quoted = append(quoted, fmt.Sprintf("%.60q", name))
	}
	if len(names) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-few)
	}
	return strings.Join(quoted, ", ")
}

// Labels holds the values of a column such as the condition, under their lower-case forms.
type Labels map[string]string

// Add gives a label with single spaces. One that differs from an earlier one only in case is a fault.
func (l Labels) Add(label string, line int, faults *Faults) string {
	label = strings.Join(strings.Fields(label), " ")
	folded := strings.ToLower(label)
	if earlier, seen := l[folded]; !seen {
		l[folded] = label
	} else if earlier != label {
		faults.Add(line, "spell them alike, or give them different names", "the condition %q differs from %q only in case", label, earlier)
	}
	return label
}
