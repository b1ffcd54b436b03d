package diff_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.org/repro/pipeline/table"
	"example.org/repro/results/diff"
)

type sample struct {
	Group string  `col:"group,key"`
	Index int32   `col:"index,key"`
	X     float64 `col:"x"`
	N     int16   `col:"n"`
	Word  string  `col:"word"`
}

func (s sample) key() []string { return []string{s.Group, fmt.Sprint(s.Index)} }

var samples = table.Declare[sample]("serp", "")

// planted is a random table, a copy with random changes, and a record of those.
type planted struct {
	old, new       []sample
	added, removed []sample
	changed        map[string][]sample
	largest        map[string]float64
	worst          map[string]sample
}

func plant(random *rand.Rand) planted {
	p := planted{changed: map[string][]sample{}, largest: map[string]float64{}, worst: map[string]sample{}}
	rate := func() float64 { return []float64{0, 0, 0.002, 0.1, 0.9}[random.IntN(5)] }
	add, remove, changeX, changeN, changeWord := rate(), rate(), rate(), rate(), rate()
	groups, from := 1+random.IntN(200), int32(random.IntN(10)-10)
	note := func(column string, s sample, size float64) {
		if p.changed[column] = append(p.changed[column], s); size > p.largest[column] {
			p.largest[column], p.worst[column] = size, s
		}
	}
	for i := range random.IntN(1 << random.IntN(13)) {
		s := sample{fmt.Sprint("g", i%groups), int32(i/groups) - 10, random.Float64(), int16(random.IntN(99)), fmt.Sprint("w", random.IntN(300))}
		if random.Float64() < add {
			p.added, p.new = append(p.added, s), append(p.new, s)
			continue
		}
		if p.old = append(p.old, s); random.Float64() < remove {
			p.removed = append(p.removed, s)
			continue
		}
		if was := s.X; random.Float64() < changeX && s.Index >= from {
			s.X = math.Nextafter(was+random.Float64()*float64(i%2), 9)
			note("x", s, s.X-was)
		}
		if random.Float64() < changeN {
			s.N -= int16(i + 1)
			note("n", s, float64(i+1))
		}
		if random.Float64() < changeWord {
			s.Word = fmt.Sprint("other", i)
			note("word", s, 0)
		}
		p.new = append(p.new, s)
	}
	if random.IntN(2) == 0 {
		random.Shuffle(len(p.new), func(i, j int) { p.new[i], p.new[j] = p.new[j], p.new[i] })
	}
	return p
}

func TestTheDiffFindsExactlyWhatWasPlanted(t *testing.T) {
	for seed := range uint64(400) {
		p := plant(rand.New(rand.NewPCG(seed, 3)))
		r := must(compare(must(samples.Encode(p.old)), must(samples.Encode(p.new))))
		got := r.Tables[0]
		if r.Differs() != (len(p.added)+len(p.removed)+len(p.changed) > 0) || len(got.Columns) != len(p.changed) {
			t.Fatalf("seed %d: %d columns changed, but got %+v", seed, len(p.changed), got)
		}
		check := func(what string, count int, keys [][]string, where diff.Region, want, among []sample) {
			if count != len(want) || len(keys) != min(5, count) {
				t.Fatalf("seed %d, %s: %d rows with %d examples, want %d", seed, what, count, len(keys), len(want))
			}
			for _, key := range keys {
				if !slices.ContainsFunc(want, func(s sample) bool { return slices.Equal(s.key(), key) }) {
					t.Fatalf("seed %d, %s: %v was not planted", seed, what, key)
				}
			}
			if count > 0 && (countIn(where, want) != count || where.Whole != (countIn(where, among) == count)) {
				t.Fatalf("seed %d, %s: %+v is untrue", seed, what, where)
			}
		}
		check("added", got.Added.Count, got.Added.First, got.Added.Where, p.added, p.new)
		check("removed", got.Removed.Count, got.Removed.First, got.Removed.Where, p.removed, p.old)
		added := map[sample]bool{}
		for _, s := range p.added {
			added[s] = true
		}
		paired := slices.DeleteFunc(slices.Clone(p.new), func(s sample) bool { return added[s] })
		for _, c := range got.Columns {
			var keys [][]string
			for _, cell := range c.Worst {
				keys = append(keys, cell.Key)
			}
			check(c.Name, c.Changed, keys, c.Where, p.changed[c.Name], paired)
			if largest := p.largest[c.Name]; float64(c.MaxAbsolute) != largest || largest > 1e-9 && !slices.Equal(keys[0], p.worst[c.Name].key()) {
				t.Fatalf("seed %d: got %+v, want %v at %v", seed, c, largest, p.worst[c.Name])
			}
		}
	}
}

// countIn reads a region as a user would, and counts the rows in it.
func countIn(region diff.Region, rows []sample) int {
	rows = slices.Clone(rows)
	for _, limit := range region.Limits {
		rows = slices.DeleteFunc(rows, func(s sample) bool {
			return !slices.ContainsFunc(limit.Values, func(value string) bool {
				switch limit.Column {
				case "group":
					return s.Group == value
				case "word":
					return s.Word == value
				}
				ends := strings.Split(value, " to ")
				if !strings.HasPrefix(value, "-") {
					ends = strings.Split(value, "-")
				}
				return must(strconv.Atoi(ends[0])) <= int(s.Index) && int(s.Index) <= must(strconv.Atoi(ends[len(ends)-1]))
			})
		})
	}
	return len(rows)
}
