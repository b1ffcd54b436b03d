package findings

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.org/repro/pipeline/stage"
	"example.org/repro/results/answer"
)

// Listing is a table of text, with a sentence or more that explains it.
type Listing struct {
	Caption string
	Heads   []string
	Rows    [][]string
	// Grouped says that the first column names a group of rows, and is empty in all but its first.
	Grouped bool
}

// maxListed is the most contrasts that a listing has.
const maxListed = 20

func (r Run) readAnswers(env *stage.Env) error {
	return cmp.Or(
		stage.Each(env, answer.Contrasts, func(point int, rows []answer.Contrast) error { r[point].Contrasts = rows; return nil }),
		stage.Each(env, answer.Fits, func(point int, rows []answer.Fit) error { r[point].Fits = rows; return nil }),
	)
}

// Leading keeps the rows of each network's first measure.
func Leading[Row any](rows []Row, of func(Row) answer.Measured) []Row {
	first := map[answer.Source]string{}
	return slices.DeleteFunc(slices.Clone(rows), func(row Row) bool {
		m := of(row)
		first[m.Source] = cmp.Or(first[m.Source], m.Measure)
		return first[m.Source] != m.Measure
	})
}

// LeadingContrasts has the rows of one contrast after another. People come first, and once for all models that ran
// their experiment.
func (at AtPoint) LeadingContrasts() []answer.Contrast {
	rows := Leading(at.Contrasts, func(c answer.Contrast) answer.Measured { return c.Measured })
	order, seen := map[string]int{}, map[string]bool{}
	rows = slices.DeleteFunc(rows, func(c answer.Contrast) bool {
		order[c.Name] = cmp.Or(order[c.Name], len(order)+1)
		key := fmt.Sprint(c.Name, c.Difference, c.Bounds)
		again := seen[key] && c.Network == answer.People
		seen[key] = seen[key] || c.Network == answer.People
		return again
	})
	rank := func(c answer.Contrast) int {
		if c.Network == answer.People {
			return 2 * order[c.Name]
		}
		return 2*order[c.Name] + 1
	}
	slices.SortStableFunc(rows, func(a, b answer.Contrast) int { return rank(a) - rank(b) })
	return rows
}

// LeadingFits has those of each network's first measure.
func (at AtPoint) LeadingFits() []answer.Fit {
	return Leading(at.Fits, func(f answer.Fit) answer.Measured { return f.Measured })
}

// Who names a network with its model.
func Who(s answer.Source) string {
	if s.Network == answer.People {
		return s.Network
	}
	return s.Model + " " + s.Network
}

// Answers lists a plain run's contrasts and fits to people, or those at each point of a sweep.
func (r Run) Answers() []Listing {
	all := []Listing{r[0].contrastListing(), r[0].fitListing()}
	if r.IsSweep() {
		all = []Listing{r.sweptListing()}
	}
	return slices.DeleteFunc(all, func(l Listing) bool { return len(l.Rows) == 0 })
}

// remarks collects the sentences of a caption, each once.
type remarks []string

func (r *remarks) add(sentences ...string) {
	for _, s := range sentences {
		if s != "" && !slices.Contains(*r, s) {
			*r = append(*r, s)
		}
	}
}

func (r *remarks) addMeasure(m answer.Measured) {
	if m.Network != answer.People {
		r.add(fmt.Sprintf("The measure of %s is %q.", m.Model, m.Measure))
	}
}

func (r remarks) String() string { return strings.Join(r, " ") }

func (at AtPoint) contrastListing() Listing {
	l := Listing{Heads: []string{"contrast", "", "difference", "95% interval", "% of b", "over"}, Grouped: true}
	caption, names := remarks{"Each contrast is a minus b."}, remarks{}
	for _, c := range at.LeadingContrasts() {
		name := ""
		if !slices.Contains(names, c.Name) {
			name = c.Name
		}
		if names.add(c.Name); len(names) > maxListed {
			caption.add(fmt.Sprintf("These are the first %d contrasts.", maxListed))
			break
		}
		caption.addMeasure(c.Measured)
		caption.add(c.Note)
		over := fmt.Sprintf("%d %s", c.N, c.Over)
		if c.N == 0 {
			over = "a single trial"
		}
		value, interval := withInterval(c.Difference, c.Bounds)
		l.Rows = append(l.Rows, []string{name, Who(c.Source), value, interval, orDash(c.Percent, 1), over})
	}
	l.Caption = caption.String() + " The table contrasts has every measure."
	return l
}

func (at AtPoint) fitListing() Listing {
	l := Listing{Heads: []string{"against people", "over", "r", "95% interval", "ceiling", "partial r", "95% interval", "R² added"}}
	var caption, verdicts remarks
	for _, f := range at.LeadingFits() {
		over := fmt.Sprintf("%d %ss", f.N, f.By)
		l.Rows = append(l.Rows, []string{Who(f.Source), over, orDash(f.R, 2), span(f.Low, f.High, 2), orDash(f.Ceiling, 2),
			orDash(f.Partial, 2), span(f.PartialLow, f.PartialHigh, 2), orDash(f.Added, 3)})
		if f.By != "item" {
			continue
		}
		switch {
		case math.IsNaN(f.Low):
			verdicts.add("For " + Who(f.Source) + " there are too few items, or they do not vary.")
		case f.Low <= 0 && f.High >= 0:
			verdicts.add("By item, " + Who(f.Source) + " shows no reliable relation to people.")
		}
		caption.addMeasure(f.Measured)
		caption.add(f.Note)
		if !math.IsNaN(f.Ceiling) {
			caption.add(fmt.Sprintf("The ceiling is about the most that any model can reach, given a split-half reliability of %.2f.", f.Reliability))
		}
		if !math.IsNaN(f.Baseline) {
			caption.add(fmt.Sprintf("Partial r and R² added are beyond %.200s, which alone give an R² of %.3f on %d items.", f.Covariates, f.Baseline, f.Complete))
		} else if f.Covariates != "" {
			caption.add("There are too many covariates, or no item has them all; name fewer in answers.covariates.")
		}
	}
	if !slices.ContainsFunc(at.Fits, func(f answer.Fit) bool { return f.Complete > 0 }) {
		const withoutCovariates = 5
		l.Heads = l.Heads[:withoutCovariates]
		for i, row := range l.Rows {
			l.Rows[i] = row[:withoutCovariates]
		}
	}
	l.Caption = append(verdicts, caption...).String()
	return l
}

// Swept is one of the answers across the points of a sweep.
type Swept struct {
	Name string
	answer.Measured
	// Values and Bounds are NaN at a point without the answer.
	Values []float64
	Bounds []answer.Bounds
}

// SweptAnswers has each network's contrasts and its r by item. The caption names their measures.
func (r Run) SweptAnswers() (all []Swept, caption string) {
	var said remarks
	put := func(point int, name string, of answer.Measured, value float64, bounds answer.Bounds, note string) {
		i := slices.IndexFunc(all, func(s Swept) bool { return s.Name == name && s.Source == of.Source })
		if none := math.NaN(); i < 0 {
			i, all = len(all), append(all, Swept{name, of, slices.Repeat([]float64{none}, len(r)), slices.Repeat([]answer.Bounds{{Low: none, High: none}}, len(r))})
		}
		all[i].Values[point], all[i].Bounds[point] = value, bounds
		if said.addMeasure(of); note != "" {
			said.add("At some points a network did not learn; the column note of the tables says where.")
		}
	}
	for point, at := range r {
		for _, c := range at.LeadingContrasts() {
			if c.Network != answer.People {
				put(point, c.Name, c.Measured, c.Difference, c.Bounds, c.Note)
			}
		}
		for _, f := range at.LeadingFits() {
			if f.By == "item" {
				put(point, "r with people", f.Measured, f.R, f.Bounds, f.Note)
			}
		}
	}
	return all, said.String()
}

// sweptListing leaves out the controls.
func (r Run) sweptListing() Listing {
	all, caption := r.SweptAnswers()
	l := Listing{Heads: r.Keys(), Caption: "Each answer with its 95% interval. " + caption + " The tables contrasts and people have every network and measure."}
	first := map[string]string{}
	all = slices.DeleteFunc(all, func(s Swept) bool {
		first[s.Model] = cmp.Or(first[s.Model], s.Network)
		return first[s.Model] != s.Network
	})
	all = all[:min(len(all), maxListed)]
	for _, s := range all {
		l.Heads = append(l.Heads, Who(s.Source)+": "+s.Name)
	}
	for point := 0; point < len(r) && len(all) > 0; point++ {
		var row []string
		for _, label := range r[point].Labels {
			row = append(row, label.Value)
		}
		for _, s := range all {
			value, interval := withInterval(s.Values[point], s.Bounds[point])
			row = append(row, strings.TrimSuffix(value+" ("+interval+")", " (-)"))
		}
		l.Rows = append(l.Rows, row)
	}
	return l
}

// withInterval has three digits, or up to two more if they tell the ends of the interval from the value and from 0.
func withInterval(value float64, b answer.Bounds) (text, interval string) {
	decimals := decimalsFor(value, 3)
	if margin := (b.High - b.Low) / 2; margin > 0 {
		usual := decimalsFor(max(math.Abs(value), margin), 3)
		decimals = max(usual, min(decimalsFor(min(math.Abs(b.Low), math.Abs(b.High), margin), 1), usual+2))
	}
	return orDash(value, decimals), span(b.Low, b.High, decimals)
}

// decimalsFor is how many show a number's first digits.
func decimalsFor(x float64, digits int) int {
	if x == 0 || math.IsNaN(x) || math.IsInf(x, 0) {
		return digits
	}
	return max(0, min(9, digits-1-int(math.Floor(math.Log10(math.Abs(x))))))
}

// Small has three decimals, or more if those would all be 0.
func Small(x float64) string { return round(x, max(3, decimalsFor(x, 1))) }

func orDash(x float64, decimals int) string {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return "-"
	}
	return round(x, decimals)
}

func span(low, high float64, decimals int) string {
	if math.IsNaN(low) {
		return "-"
	}
	return round(low, decimals) + " to " + round(high, decimals)
}
