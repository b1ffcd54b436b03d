// Package isatest runs tests and benchmarks on every back end that the CPU has.
package isatest

import "example.org/repro/simkernel/isa"

// Each runs f as one subtest or sub-benchmark per back end, with that back end active.
// The choice is process-wide, so the caller must not be a parallel test.
func Each[T interface{ Run(string, func(T)) bool }](t T, f func(T)) {
	for _, b := range isa.Supported() {
		t.Run(b.String(), func(t T) {
			defer isa.Force(b)()
			f(t)
		})
	}
}
