// Package frequency reads a column of word frequencies, and turns them into weights.
package frequency

import (
	"regexp"
	"slices"

	"example.org/repro/simkernel/fmath"
	"example.org/repro/stages/sheet"
)

// The roles of a frequency list's columns.
var (
	ItemRole = sheet.Role{Name: "item", Required: true, Usual: []string{
		"word", "ortho", "spelling", "concept", "string", "stimulus", "target", "lemma", "token", "words", "x"}}
	Role = sheet.Role{Name: "frequency", Usual: []string{
		"SUBTLWF", "freqfilms2", "freq", "per million", "FREQcount", "count"}}
)

const most = 1e15

// Read gives a row's frequency. It is 0 after a fault.
func Read(row sheet.Row, faults *sheet.Faults) float64 {
	f, err := row.Number(Role.Name)
	switch {
	case err != nil:
		faults.Add(row.Line, "", "%v", err)
	case f < 0 || f > most:
		faults.Add(row.Line, "", "the frequency %v is not between 0 and %g", f, most)
	default:
		return f
	}
	return 0
}

// IsLogarithm reports whether a column is named as logarithms are, such as Zipf or Lg10WF.
func IsLogarithm(c *sheet.Column) bool {
	return c != nil && regexp.MustCompile(`(?i)zipf|^(log|lg|ln)|[_. (](log|lg|ln)`).MatchString(c.Name)
}

// Sum adds in ascending order, so that the order of a file's rows changes no bit.
func Sum(frequencies []float64) float64 {
	sum := 0.0
	for _, f := range slices.Sorted(slices.Values(frequencies)) {
		sum += f
	}
	return sum
}

// Unit is the lowest frequency above 0, or 1 if there is none. In counts from a corpus, that is one occurrence.
func Unit(frequencies []float64) float64 {
	positive := slices.DeleteFunc(slices.Clone(frequencies), func(f float64) bool { return f == 0 })
	if len(positive) == 0 {
		return 1
	}
	return slices.Min(positive)
}

// Weight is ln(2 + f / unit).
func Weight(f, unit float64) float64 { return fmath.Log(2 + min(f/unit, most*most)) }
