package cheyette

import (
	"math"

	"example.org/repro/pipeline/stage"
	"example.org/repro/results/source"
	"example.org/repro/simkernel/sample"
	"example.org/repro/stages/answers"
	"example.org/repro/stages/cheyette/cheyrows"
)

var factTables = []stage.Table{cheyrows.Words, cheyrows.Responses, cheyrows.Waves, cheyrows.Peaks}

// A seed has the facts of each network.
type seed map[string]*facts

// facts is what the claims, numbers and figures need of one network.
type facts struct {
	words        []*word
	pairs, right int32 // of all pairs of words
	peaks        []cheyrows.Peak
	waves        []cheyrows.WaveSample
}

type word struct {
	cheyrows.Word
	n400 map[cheyrows.Condition]float64
}

func readFacts(from *source.Tables) map[int32]seed {
	type key struct {
		seed int32
		item string
	}
	seeds, words := map[int32]seed{}, map[key]cheyrows.Word{}
	of := func(r cheyrows.Replicate) *facts {
		if seeds[r.Seed] == nil {
			seeds[r.Seed] = seed{cheyrows.Fatigue: {}, cheyrows.Control: {}}
		}
		return seeds[r.Seed][r.Network]
	}
	for w := range source.Rows(from, cheyrows.Words) {
		words[key{w.Seed, w.Item}] = w
	}
	for r := range source.Rows(from, cheyrows.Responses) {
		f := of(r.Replicate)
		if len(f.words) == 0 || f.words[len(f.words)-1].Item != r.Target {
			f.words = append(f.words, &word{words[key{r.Seed, r.Target}], map[cheyrows.Condition]float64{}})
		}
		f.words[len(f.words)-1].n400[r.Condition] = float64(r.N400)
		if r.Condition == cheyrows.Repeated || r.Condition == cheyrows.Unrepeated {
			f.pairs, f.right = f.pairs+r.Primes, f.right+r.Right
		}
	}
	for p := range source.Rows(from, cheyrows.Peaks) {
		of(p.Replicate).peaks = append(of(p.Replicate).peaks, p)
	}
	for w := range source.Rows(from, cheyrows.Waves) {
		of(w.Replicate).waves = append(of(w.Replicate).waves, w)
	}
	return seeds
}

func (f *facts) accuracy() float64 { return 100 * float64(f.right) / float64(f.pairs) }

// leastJudged is the accuracy below which a network's waves say nothing about words.
const leastJudged = 90

func (f *facts) learned() bool { return f.accuracy() >= leastJudged }

func failedNetworks(from *source.Tables) (failed []answers.Trained) {
	for number, s := range readFacts(from) {
		for network, f := range s {
			if !f.learned() {
				failed = append(failed, answers.Trained{Seed: number, Network: network})
			}
		}
	}
	return failed
}

// A score is a number for each word, and NaN for a word that has no such prime.
type score func(*word) float64

func after(c cheyrows.Condition) score {
	return func(w *word) float64 {
		if n400, has := w.n400[c]; has {
			return n400
		}
		return math.NaN()
	}
}

// overall weighs repeated and unrepeated equally, as the paper's analysis of variance does.
func overall(w *word) float64 {
	return (after(cheyrows.Unrepeated)(w) + after(cheyrows.Repeated)(w)) / 2
}

func repetition(w *word) float64 { return after(cheyrows.Unrepeated)(w) - after(cheyrows.Repeated)(w) }

// An effect is a difference between two means, with its test over words. All is NaN if the lexicon has no such contrast.
type effect struct {
	more, less, size, t float64
	degrees             int
}

var noEffect = effect{math.NaN(), math.NaN(), math.NaN(), math.NaN(), 0}

// A factor says whether a word is at the level that the paper finds greater.
type factor func(rich, frequent bool) bool

func rare(_, frequent bool) bool       { return !frequent }
func rich(rich, _ bool) bool           { return rich }
func richAndRare(rich, freq bool) bool { return rich != freq } // the interaction

// A cell has the scores of the words of one richness and frequency.
type cell struct {
	rich, frequent bool
	sample.Sample
}

// cells gives those that have words, with the variance within them and its degrees of freedom.
func (f *facts) cells(s score) (cells []cell, variance float64, degrees int) {
	for _, c := range []cell{{}, {frequent: true}, {rich: true}, {rich: true, frequent: true}} {
		for _, w := range f.words {
			if x := s(w); c.rich == w.Rich && c.frequent == w.Frequent && !math.IsNaN(x) {
				c.Add(x)
			}
		}
		if se := c.StandardError(); c.N > 0 {
			cells, variance, degrees = append(cells, c), variance+float64(se*se*float64(c.N*(c.N-1))), degrees+c.N-1
		}
	}
	return cells, variance / float64(degrees), degrees
}

// meanOf is the unweighted mean of some cells, with its variance for a variance of 1 within them.
func meanOf(cells []cell) (mean, variance float64) {
	for _, c := range cells {
		mean, variance = mean+c.Mean, variance+1/float64(c.N)
	}
	return mean / float64(len(cells)), variance / float64(len(cells)*len(cells))
}

// between tests a factor in the analysis of variance of frequency by richness. F is t squared.
func between(s score, isMore factor) func(*facts) effect {
	return func(f *facts) effect {
		cells, variance, degrees := f.cells(s)
		levels := map[bool][]cell{}
		for _, c := range cells {
			levels[isMore(c.rich, c.frequent)] = append(levels[isMore(c.rich, c.frequent)], c)
		}
		if len(levels) < 2 || !(variance > 0) {
			return noEffect
		}
		more, ofMore := meanOf(levels[true])
		less, ofLess := meanOf(levels[false])
		return effect{more, less, more - less, (more - less) / math.Sqrt(variance*(ofMore+ofLess)), degrees}
	}
}

// repetitionF is that of the same analysis, with repetition as a factor within words.
func repetitionF(f *facts) float64 {
	cells, variance, _ := f.cells(repetition)
	mean, share := meanOf(cells)
	return mean * mean / (variance * share)
}

// within is a paired t test over the words that have both kinds of prime.
func within(more, less cheyrows.Condition) func(*facts) effect {
	return func(f *facts) effect {
		var both sample.Paired
		var difference sample.Sample
		for _, w := range f.words {
			if x, y := after(more)(w), after(less)(w); !math.IsNaN(x - y) {
				both.Add(x, y)
				difference.Add(x - y)
			}
		}
		if difference.N < 2 {
			return noEffect
		}
		return effect{both.X.Mean, both.Y.Mean, difference.Mean, difference.T(), difference.N - 1}
	}
}

// neighbourhood has Pearson's r for its size, between a word's neighbours and its mean N400 over all primes.
func neighbourhood(f *facts) effect {
	var both sample.Paired
	for _, w := range f.words {
		both.Add(float64(w.Neighbours), after(cheyrows.Unrepeated)(w)-repetition(w)/float64(len(f.words)))
	}
	if len(f.words) < 3 {
		return noEffect
	}
	return effect{math.NaN(), math.NaN(), both.R(), both.T(), len(f.words) - 2}
}
