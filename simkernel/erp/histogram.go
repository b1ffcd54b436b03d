package erp

// A Span is the steps from First to Last, both included.
type Span struct{ First, Last int }

// A Histogram counts the semantic units' outputs by group of trials, span of steps and level.
// Level i of n is [i/n, (i+1)/n), exactly; the top one also has 1 and anything above.
type Histogram struct {
	// Counts is indexed by group, span and level.
	Counts [][][]int64

	groupOf []int
	spans   []Span
}

// NewHistogram returns an empty histogram. groupOf gives each pair's group, from 0 to groups-1,
// or a negative number to leave it out. The spans may overlap, and must lie within the trial.
func NewHistogram(levels, groups int, groupOf []int, spans []Span) *Histogram {
	h := &Histogram{Counts: make([][][]int64, groups), groupOf: groupOf, spans: spans}
	for g := range h.Counts {
		for range spans {
			h.Counts[g] = append(h.Counts[g], make([]int64, levels))
		}
	}
	return h
}

// Add counts some trials. Pass it to RunPairs as the observer.
func (h *Histogram) Add(a *Activity) {
	for i, pair := range a.Pairs {
		if h.groupOf[pair] < 0 {
			continue
		}
		for s, span := range h.spans {
			counts := h.Counts[h.groupOf[pair]][s]
			levels, top := float64(len(counts)), len(counts)-1
			for step := span.First; step <= span.Last; step++ {
				values := a.output.at(step)[a.lane(i, step) : a.units*row]
				for at := 0; at < len(values); at += row {
					level := top
					if x := float64(values[at]); x < 1 {
						level = int(x * levels) // exact in float64, so no value is rounded across an edge
					}
					counts[level]++
				}
			}
		}
	}
}
