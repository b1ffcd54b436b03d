package pronounce

import (
	"maps"
	"slices"
)

// A Probability says how common a phoneme or biphone is at its position, counted from the start of the word.
type Probability struct {
	// Value is the fraction of the dictionary's forms that have it there, among those that are long enough.
	// With frequencies, each counts by its weight.
	Value float64
	// Typical is the mean Value of what those forms have there.
	Typical float64
}

// Relative is Value / (Value + Typical): 0 for what never occurs, 1/2 for the typical, and always below 1.
func (p Probability) Relative() float64 {
	if p.Value == 0 {
		return 0
	}
	return p.Value / (p.Value + p.Typical)
}

// Phonemes gives the probability of each phoneme of a form.
func (d *Dictionary) Phonemes(f Form) []Probability { return d.phonemes.of(f) }

// Biphones gives the probability of each pair of adjacent phonemes.
func (d *Dictionary) Biphones(f Form) []Probability { return d.biphones.of(f) }

// positional counts the segments of one width at each position. The counts are integers, so their order is free.
type positional struct {
	width   int
	counts  [MaxPhonemes]map[Form]int64
	totals  [MaxPhonemes]int64
	squares [MaxPhonemes]float64 // Σ count²
}

func (d *Dictionary) count() { d.phonemes, d.biphones = d.countPositions(1), d.countPositions(2) }

func (d *Dictionary) countPositions(width int) positional {
	p := positional{width: width}
	for i := range p.counts {
		p.counts[i] = map[Form]int64{}
	}
	for f := range d.spellings {
		weight := max(d.weights[f], 1)
		for i := range len(f) - width + 1 {
			p.counts[i][f[i:i+width]] += weight
		}
	}
	for i, counts := range p.counts {
		for _, count := range slices.Sorted(maps.Values(counts)) {
			p.totals[i] += count
			p.squares[i] += float64(float64(count) * float64(count))
		}
	}
	return p
}

func (p *positional) of(f Form) []Probability {
	list := make([]Probability, len(f)-p.width+1)
	for i := range list {
		total := float64(max(p.totals[i], 1))
		list[i] = Probability{float64(p.counts[i][f[i:i+p.width]]) / total, p.squares[i] / (total * total)}
	}
	return list
}
