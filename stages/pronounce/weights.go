package pronounce

import (
	"errors"
	"maps"
	"math"
	"slices"

	"example.org/repro/stages/sheet"
	"example.org/repro/stages/wordlist/frequency"
)

// weightSteps is the steps to 1 in which weights are held. They are integers so that the order of their sums is free.
const weightSteps = 1024

// Weigh reads a frequency list, after which a form counts by ln(2 + f / unit) instead of once. Its f is the sum over all
// rows of all its spellings. Weigh returns how many of the dictionary's words are listed, and how many it has.
func (d *Dictionary) Weigh(data []byte, format sheet.Format, section string) (listed, words int, err error) {
	required := frequency.Role
	required.Required = true
	table, err := sheet.Read(data, sheet.Request{Format: format, Section: section, Roles: []sheet.Role{frequency.ItemRole, required}})
	if err != nil {
		return 0, 0, err
	}
	column := table.Role(required.Name)
	if frequency.IsLogarithm(column) {
		return 0, 0, errors.New("the column " + column.Name + " seems to hold logarithms; take a column of counts or rates")
	}
	var faults sheet.Faults
	byForm, found := map[Form][]float64{}, map[string]bool{}
	for _, row := range table.Rows {
		word := headword(row.Get(frequency.ItemRole.Name))
		if d.entries[word] == nil || column.Missing(row) {
			continue
		}
		f, variants := frequency.Read(row, &faults), map[Form]bool{}
		for _, e := range d.entries[word] {
			variants[e.form] = true
		}
		for form := range variants {
			byForm[form] = append(byForm[form], f)
		}
		found[word] = true
	}
	if err := faults.Err(); err != nil {
		return 0, 0, err
	}
	if len(found) == 0 {
		return 0, 0, errors.New("it gives a frequency for none of the dictionary's words")
	}
	sums := map[Form]float64{}
	for form, frequencies := range byForm {
		sums[form] = frequency.Sum(frequencies)
	}
	unit, total := frequency.Unit(slices.Collect(maps.Values(sums))), int64(0)
	d.weights = make(map[Form]int64, len(d.spellings))
	for form := range d.spellings {
		d.weights[form] = int64(math.Round(weightSteps * frequency.Weight(sums[form], unit)))
		total += d.weights[form]
	}
	d.mean = float64(total) / float64(len(d.weights))
	d.count()
	return len(found), len(d.entries), nil
}

// Strength is 2w / (w + the mean w) for a form of weight w: 1 for the typical, and between 0 and 2. Without
// frequencies it is 1.
func (d *Dictionary) Strength(f Form) float64 {
	w, weighed := d.weights[f]
	if !weighed {
		return 1
	}
	return float64(2*w) / (float64(w) + d.mean)
}
