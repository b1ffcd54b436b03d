// Package pairs is the stage that shows the trained network every word after every word.
package pairs

import (
	"errors"
	"slices"
	"strings"

	"example.org/repro/pipeline/stage"
	"example.org/repro/simkernel/cheyette"
	"example.org/repro/simkernel/probe"
	"example.org/repro/stages/cheyette/cheyrows"
	"example.org/repro/stages/cheyette/internal/network"
	"example.org/repro/stages/wordlist/item"
)

// Params is all that the stage reads.
type Params struct {
	network.Params
	network.Measure
}

// Stage is the pairs stage.
var Stage = stage.Define(stage.Spec{
	Name:   "cheyette_pairs",
	Doc:    "Shows every pair of words, and measures each target's N400 after each kind of prime.",
	Reads:  []stage.Table{cheyrows.Words, cheyrows.Weights},
	Writes: []stage.Table{cheyrows.Responses, cheyrows.Waves, cheyrows.Peaks},
}, run)

const word = cheyette.WordTicks

// A tally sums the responses to one target.
type tally struct {
	primes, right int32
	n400          float64
	wave          [word + 1]float64
}

type test struct {
	Params
	reader    *cheyette.Reader
	words     []cheyrows.Word
	spellings [][]float32 // the last is a blank
	peaks     [word]int32
}

func run(env *stage.Env, p Params) (err error) {
	t := test{Params: p}
	if t.words, err = stage.Read(env, cheyrows.Words); err != nil {
		return err
	}
	config, weights, err := p.Read(env)
	if err != nil {
		return err
	}
	t.reader = cheyette.NewReader(config, weights, &probe.Probe{})
	for _, w := range t.words {
		t.spellings = append(t.spellings, item.Pattern(w.Input))
	}
	t.spellings = append(t.spellings, nil)

	var responses []cheyrows.Response
	waves := means{}
	for target, w := range t.words {
		if err := env.Context.Err(); err != nil {
			return err
		}
		tallies := t.show(target)
		for _, condition := range cheyrows.Conditions {
			if sum := tallies[condition]; sum != nil {
				responses = append(responses, cheyrows.Response{
					Replicate: p.Whose(), Target: w.Item, Condition: condition, Primes: sum.primes, N400: float32(sum.n400 / float64(sum.primes)), Right: sum.right,
				})
				waves.add(condition, w, sum)
			}
		}
		env.Progress(target+1, len(t.words))
	}
	var peaks []cheyrows.Peak
	for tick := p.PeakFrom; tick < word; tick++ {
		peaks = append(peaks, cheyrows.Peak{Replicate: p.Whose(), Tick: int16(tick), Pairs: t.peaks[tick]})
	}
	return errors.Join(
		stage.Write(env, cheyrows.Responses, responses), stage.Write(env, cheyrows.Waves, waves.rows(p.Whose())), stage.Write(env, cheyrows.Peaks, peaks))
}

// A response is that to one word of a pair. Its wave starts with the tick before the word's first.
type response struct {
	wave  [word + 1]float32
	right bool
}

// read goes on with the trials for the ticks of one word.
func (t *test) read(responses []response, meaning string) {
	for tick := 1; tick <= word; tick++ {
		for lane, summed := range t.reader.Step()[:len(responses)] {
			responses[lane].wave[tick] = summed
		}
	}
	for lane := range responses {
		responses[lane].right = isRight(t.reader.Outputs(cheyette.Semantics)[lane:], meaning)
	}
}

// readPairs shows a target after at most 16 primes.
func (t *test) readPairs(primes [][]float32, target int) (first, second []response) {
	first, second = make([]response, len(primes)), make([]response, len(primes))
	t.reader.Reset()
	for lane, prime := range primes {
		t.reader.Show(lane, prime)
	}
	t.read(first, t.words[target].Meaning)
	for lane := range primes {
		t.reader.Show(lane, nil)
	}
	for lane, summed := range t.reader.Step()[:len(primes)] {
		second[lane].wave[0] = summed
		t.reader.Show(lane, t.spellings[target])
	}
	t.read(second, t.words[target].Meaning)
	return first, second
}

// isRight reports whether, in the first lane, every feature of a meaning is more active than every other unit.
func isRight(rows []float32, meaning string) bool {
	leastOn, mostOff := float32(1), float32(0)
	for unit, bit := range []byte(meaning) {
		if a := rows[unit*cheyette.Lanes]; bit == '1' {
			leastOn = min(leastOn, a)
		} else {
			mostOff = max(mostOff, a)
		}
	}
	return leastOn > mostOff
}

// show gives a target after every word, and after a blank.
func (t *test) show(target int) map[cheyrows.Condition]*tally {
	tallies := map[cheyrows.Condition]*tally{}
	count := func(r response, conditions ...cheyrows.Condition) (peak int) {
		n400, peak := t.N400(r.wave[:])
		for _, c := range conditions {
			if tallies[c] == nil {
				tallies[c] = &tally{}
			}
			tallies[c].add(r, n400)
		}
		return peak
	}
	prime := 0
	for block := range slices.Chunk(t.spellings, cheyette.Lanes) {
		first, second := t.readPairs(block, target)
		for lane, r := range second {
			switch prime {
			case len(t.words):
				count(r, cheyrows.AfterBlank)
			case target:
				count(first[lane], cheyrows.Unprimed)
				t.peaks[count(r, cheyrows.Repeated)]++
			default:
				t.peaks[count(r, relation(t.words[prime], t.words[target])...)]++
			}
			prime++
		}
	}
	return tallies
}

func (sum *tally) add(r response, n400 float32) {
	sum.primes, sum.n400 = sum.primes+1, sum.n400+float64(n400)
	if r.right {
		sum.right++
	}
	for tick, summed := range r.wave {
		sum.wave[tick] += float64(summed)
	}
}

// relation gives the conditions of two different words.
func relation(prime, target cheyrows.Word) []cheyrows.Condition {
	shared, associated := 0, slices.Contains(strings.Fields(prime.Associates), target.Item)
	for unit := range len(prime.Meaning) {
		if prime.Meaning[unit] == '1' && target.Meaning[unit] == '1' {
			shared++
		}
	}
	conditions := []cheyrows.Condition{cheyrows.Unrepeated}
	switch {
	case associated && shared > 0:
		return conditions
	case associated:
		return append(conditions, cheyrows.Associated)
	case shared == 0:
		return append(conditions, cheyrows.Unrelated)
	case shared == 1:
		conditions = append(conditions, cheyrows.OneShared)
	case shared == 2:
		conditions = append(conditions, cheyrows.TwoShared)
	}
	return append(conditions, cheyrows.Semantic)
}
