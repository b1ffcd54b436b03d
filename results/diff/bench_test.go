//go:build unix

package diff_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"example.org/repro/pipeline/table"
	"example.org/repro/results/diff"
)

// largeRun writes a table shaped like serp. If changed, a quarter of its values differ.
func largeRun(b *testing.B, rows int, changed, shuffled bool) (run diff.Run, size int) {
	order := make([]int32, rows)
	seeds, items, steps, values := make([]int32, rows), make([]int16, rows), make([]int16, rows), make([]float32, rows)
	networks, conditions, types := make([]int32, rows), make([]int32, rows), make([]int32, rows)
	for i := range rows {
		order[i], steps[i], conditions[i], items[i] = int32(i), int16(i%50+1), int32(i/50%2), int16(i/100%441)
		types[i], networks[i], seeds[i], values[i] = int32(items[i]/111), int32(i/44100%2), int32(i/88200), float32(i%977)
		if changed && networks[i] == 0 && steps[i] >= 24 {
			values[i] *= 1.5
			values[i]++
		}
	}
	if shuffled {
		rand.New(rand.NewPCG(1, 1)).Shuffle(rows, func(i, j int) { order[i], order[j] = order[j], order[i] })
	}
	columns := []*table.Column{
		column("seed", seeds...), column("network", "alpha", "control").Take(networks), column("item", items...),
		column("type", "word", "acronym", "pseudoword", "illegal").Take(types),
		column("condition", "repeated", "unrelated").Take(conditions), column("step", steps...), column("value", values...),
	}
	for i, c := range columns {
		columns[i] = c.Take(order)
	}
	data, folder := file("seed,network,item,condition,step", columns...), b.TempDir()
	must(data, os.WriteFile(filepath.Join(folder, "serp.arrow"), data, 0o600))
	return diff.Run{Name: "run", Tables: os.DirFS(folder)}, len(data)
}

// BenchmarkDiff reports all the memory that a diff allocates, which bounds its
// peak, as a multiple of the two files' size. At 10 million rows it fails
// above 3 times, or above 3 s of CPU time.
func BenchmarkDiff(b *testing.B) {
	for _, rows := range []int{10_000, 1_000_000, 10_000_000} {
		for _, order := range []string{"same", "shuffled"} {
			b.Run(fmt.Sprintf("rows=%d/order=%s", rows, order), func(b *testing.B) {
				old, size := largeRun(b, rows, false, false)
				new, _ := largeRun(b, rows, true, order == "shuffled")
				var before, after runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&before)
				start := cpuTime()
				for b.Loop() {
					if where := must(diff.Runs(old, new, diff.Options{})).Tables[0].Columns[0].Where; !where.Whole {
						b.Fatalf("the changes lie %s", where)
					}
				}
				each := (cpuTime() - start) / time.Duration(b.N)
				runtime.ReadMemStats(&after)
				memory := float64(after.TotalAlloc-before.TotalAlloc) / float64(b.N*2*size)
				b.ReportMetric(memory, "×size")
				b.ReportMetric(each.Seconds(), "cpu-s/op")
				if rows == 10_000_000 && (each > 3*time.Second || memory > 3) {
					b.Errorf("a diff takes %v and %.1f times the files' size", each, memory)
				}
			})
		}
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
