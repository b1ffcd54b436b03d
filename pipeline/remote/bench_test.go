package remote

import (
	"fmt"
	"strings"
	"testing"

	"example.org/repro/pipeline/digest"
)

// BenchmarkTransfer gives the time for each result, which should not grow with their number.
func BenchmarkTransfer(b *testing.B) {
	for _, results := range []int{100, 1000} {
		writer, keys := newUser(b, site{location: b.TempDir()}), make([]digest.Hash, results)
		for seed := range keys {
			keys[seed] = writer.compute(seed, strings.Repeat("x", 200<<10), "").Action.Key()
		}
		writer.push(keys...)
		for name, transfer := range map[string]func(){
			"push":       func() { connect(b, site{location: b.TempDir()}, writer.cache, writer.Options).push(keys...) },
			"push again": func() { writer.again().push(keys...) },
			"pull":       func() { newUser(b, writer.site).fetchAll(keys...) },
		} {
			b.Run(fmt.Sprint(name, "/", results), func(b *testing.B) {
				for b.Loop() {
					transfer()
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*results), "µs/result")
			})
		}
	}
}
