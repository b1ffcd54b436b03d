package table_test

import (
	"fmt"
	"io"
	"testing"

	"example.org/repro/pipeline/table"
)

type wave struct {
	Instance
	Item      string  `col:"item,key"`
	Type      string  `col:"type"`
	Condition string  `col:"condition,key"`
	Step      int16   `col:"step,key"`
	Value     float32 `col:"value"`
}

var waves = table.Declare[wave]("waves", "")

func waveRows(n int) []wave {
	rows := make([]wave, n)
	for i := range rows {
		rows[i] = wave{Instance{1, "alpha"}, fmt.Sprint("item", i/100), "word", []string{"repeated", "unrelated"}[i/50%2], int16(i % 50), float32(i)}
	}
	return rows
}

func BenchmarkEncode100k(b *testing.B) {
	rows := waveRows(100_000)
	for b.Loop() {
		must(waves.Encode(rows))
	}
}

func BenchmarkDecode100k(b *testing.B) {
	data := must(waves.Encode(waveRows(100_000)))
	for b.Loop() {
		must(waves.Decode(data))
	}
}

func BenchmarkMerge(b *testing.B) {
	data := must(waves.Encode(waveRows(5000)))
	for _, n := range []int{2, 500, 5000} {
		parts := make([]table.Part, n)
		for i := range parts {
			parts[i] = part(data, table.Constant("point", int32(i)))
		}
		b.Run(fmt.Sprint(n, "parts"), func(b *testing.B) {
			for b.Loop() {
				must(table.Merge(io.Discard, parts))
			}
		})
	}
}
