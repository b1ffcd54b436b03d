package config

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.org/repro/pipeline"
)

// Seeds applies --seeds.
func (b *Builder) Seeds(text string) (err error) {
	b.seeds, err = ParseSeeds(text)
	return err
}

// ParseSeeds reads "7", "1-20" or "1-5,9" as ascending seeds, each once.
func ParseSeeds(text string) ([]int32, error) {
	var seeds []int32
	for word := range strings.SplitSeq(strings.ReplaceAll(text, "–", "-"), ",") {
		from, to, isRange := strings.Cut(word, "-")
		if !isRange {
			to = from
		}
		first, errFirst := strconv.ParseUint(strings.TrimSpace(from), 10, 31)
		last, errLast := strconv.ParseUint(strings.TrimSpace(to), 10, 31)
		if errFirst != nil || errLast != nil || last < first {
			return nil, fmt.Errorf("seeds: expected whole numbers from 0 to 2147483647, as in 7, 1-20 or 1-5,9; found %q", text)
		}
		if uint64(len(seeds))+last-first >= pipeline.MaxRuns {
			return nil, fmt.Errorf("seeds: %q is more than the limit of %d", text, pipeline.MaxRuns)
		}
		for seed := first; seed <= last; seed++ {
			seeds = append(seeds, int32(seed))
		}
	}
	slices.Sort(seeds)
	return slices.Compact(seeds), nil
}
