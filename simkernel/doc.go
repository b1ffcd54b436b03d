// Package simkernel is the root of the numeric packages, which work on plain
// slices and give the same bits on every CPU. See docs/kernels.md.
package simkernel

//go:generate go run -C gen .
