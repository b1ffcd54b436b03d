package rng

import (
	"fmt"
	"testing"
)

// A Go release or a platform that changed one of these would change every result.
func TestDrawsArePinned(t *testing.T) {
	r, letters := Stream(1, "items"), []byte("abcdefgh")
	r.Shuffle(len(letters), func(i, j int) { letters[i], letters[j] = letters[j], letters[i] })
	got := fmt.Sprintln(string(letters), r.IntN(441), r.Perm(9), r.Float64(), Uniform(r, -0.4, -0.2))
	if want := "abefdghc 89 [1 3 0 2 6 4 5 8 7] 0.042181211013962105 -0.22943523353005904\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestStreamsDiffer(t *testing.T) {
	first := Stream(1, "a").Uint64()
	if first == Stream(2, "a").Uint64() || first == Stream(1, "b").Uint64() {
		t.Error("another seed or name gave the same stream")
	}
}
