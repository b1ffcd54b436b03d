package diff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"example.org/repro/pipeline/manifest"
)

// The sentences that every format shares. None of them is escaped.

// Headline gives the outcome and its first cause in one line.
func (r *Report) Headline() string {
	line := fmt.Sprintf("%s → %s: %s", r.Old, r.New, r.tableCounts())
	if len(r.Causes) > 0 {
		line += fmt.Sprintf(", starting at %s (%s)", r.Causes[0].subject(), r.why(r.Causes[0], 2))
	}
	return line
}

func (r *Report) count(outcome Outcome) int {
	n := 0
	for _, t := range r.Tables {
		if t.Outcome == outcome {
			n++
		}
	}
	return n
}

func (r *Report) tableCounts() string {
	all := plural(len(r.Tables), "table")
	switch different := r.count(Different); {
	case different == 1:
		return "1 of " + all + " differs"
	case different > 1:
		return fmt.Sprintf("%d of %s differ", different, all)
	case r.Outcome == WithinTolerance:
		return fmt.Sprintf("within tolerance, with small changes in %d of %s", r.count(WithinTolerance), all)
	}
	return "no difference in " + all
}

func (c Claim) String() string { return fmt.Sprintf("%s: %s → %s", c.Name, c.Old, c.New) }

func (t *Tally) String() string {
	if t == nil {
		return "absent"
	}
	return fmt.Sprintf("%s (%d of %d)", t.Verdict, t.Held, t.Of)
}

// ClaimsSummary says how many verdicts changed. It is empty if the claims could not be compared.
func (r *Report) ClaimsSummary() string {
	i := slices.IndexFunc(r.Tables, func(t Table) bool { return t.Name == claimsTable })
	if i < 0 || r.Tables[i].Outcome == Different && r.Tables[i].Key == nil {
		return ""
	}
	switch flipped := len(slices.DeleteFunc(slices.Clone(r.Claims), func(c Claim) bool { return !c.Flipped() })); flipped {
	case 0:
		return "No claim changed its verdict"
	case 1:
		return "1 claim changed its verdict"
	default:
		return plural(flipped, "claim") + " changed their verdicts"
	}
}

// Describe words one of the report's causes or consequences.
func (r *Report) Describe(d Divergence) string { return d.subject() + ": " + r.why(d, 6) }

func (d Divergence) subject() string {
	switch {
	case len(d.Tasks) >= d.Of:
		return d.Stage
	case len(d.Tasks) == 1:
		return d.Tasks[0]
	}
	return fmt.Sprintf("%s in %d of %d tasks", d.Stage, len(d.Tasks), d.Of)
}

func (r *Report) why(d Divergence, mostChanges int) string {
	switch d.Reason {
	case NonDeterministic:
		return "not deterministic: the same key gave different output in " + strings.Join(d.Tables, ", ")
	case OnlyOld:
		return "ran only in " + r.Old
	case OnlyNew:
		return "ran only in " + r.New
	case Failed:
		firstLine, _, _ := strings.Cut(d.Failure, "\n")
		return "failed: " + firstLine
	case Unknown:
		return "parameters and inputs are equal, and one run does not record its code or environment"
	}
	return strings.Join(atMost(mostChanges, changeTexts(d.Changes)), "; ")
}

func changeTexts(changes []manifest.Change) []string {
	texts := make([]string, len(changes))
	for i, c := range changes {
		c.Old, c.New = excerpts(c.Old, c.New)
		texts[i] = c.String()
	}
	return texts
}

// CauseLines words the causes, then their consequences, then the settings that explain nothing.
func (r *Report) CauseLines() []string {
	var lines, later []string
	explained := map[manifest.Change]bool{}
	for _, d := range r.Causes {
		lines = append(lines, r.Describe(d))
	}
	for _, d := range slices.Concat(r.Causes, r.Consequences) {
		for _, c := range d.Changes {
			explained[c] = true
		}
	}
	for _, d := range r.Consequences {
		own := slices.DeleteFunc(slices.Clone(d.Changes), func(c manifest.Change) bool { return c.Cause == manifest.ByInput })
		name := d.Stage
		if len(own) > 0 {
			name += " (also " + strings.Join(atMost(3, changeTexts(own)), "; ") + ")"
		}
		if !slices.Contains(later, name) {
			later = append(later, name)
		}
	}
	lines = atMost(6, lines)
	if later != nil {
		lines = append(lines, "as a consequence: "+strings.Join(atMost(12, later), ", "))
	}
	if rest := slices.DeleteFunc(slices.Clone(r.Settings), func(c manifest.Change) bool { return explained[c] }); len(rest) > 0 {
		lines = append(lines, "settings that differ: "+strings.Join(atMost(6, changeTexts(rest)), "; "))
	}
	return lines
}

// Finding is one thing that differs in a table, with the rows that show it best.
type Finding struct {
	Text     string
	Examples []string
}

// Findings words what differs: files, schema, rows, then cells.
func (t *Table) Findings() []Finding {
	var findings []Finding
	for _, text := range slices.Concat(t.Problems, t.Schema) {
		findings = append(findings, Finding{Text: text})
	}
	if t.Removed.Count > 0 {
		findings = append(findings, t.rowsFinding(t.Removed, t.OldRows, "removed"))
	}
	if t.Added.Count > 0 {
		findings = append(findings, t.rowsFinding(t.Added, t.NewRows, "added"))
	}
	for _, c := range t.Columns {
		f := Finding{Text: c.Name + ": " + c.summary(t.Paired)}
		for _, cell := range c.Worst {
			old, new := excerpts(cell.Old, cell.New)
			f.Examples = append(f.Examples, fmt.Sprintf("%s: %s → %s", t.keyWords(cell.Key), old, new))
		}
		findings = append(findings, f)
	}
	return findings
}

func (t *Table) rowsFinding(rows Rows, of int, verb string) Finding {
	f := Finding{Text: fmt.Sprintf("%s of %s %s%s", number(rows.Count), plural(of, "row"), verb, rows.Where.suffix(rows.Count))}
	for _, key := range rows.First {
		f.Examples = append(f.Examples, t.keyWords(key))
	}
	return f
}

func (t *Table) keyWords(key []string) string {
	words := make([]string, len(key))
	for i, value := range key {
		words[i] = t.Key[i] + " = " + shorten(value)
	}
	return strings.Join(words, ", ")
}

func (c Column) summary(cells int) string {
	count, text := c.Changed, fmt.Sprintf("%s of %s changed", number(c.Changed), plural(cells, "cell"))
	switch {
	case c.Changed == 0:
		count, text = c.Tolerated, fmt.Sprintf("%s of %s changed within tolerance (%s)", number(c.Tolerated), plural(cells, "cell"), c.Tolerance)
	case c.Tolerance != Tolerance{}:
		text += fmt.Sprintf(" beyond tolerance (%s) and %s within it", c.Tolerance, number(c.Tolerated))
	}
	if c.NonFinite > 0 {
		text += fmt.Sprintf(", %s to or from null, NaN or Inf", number(c.NonFinite))
	}
	if c.Numeric && c.NonFinite < c.Changed+c.Tolerated {
		text += fmt.Sprintf(", by up to %s (relative %s)", c.MaxAbsolute, c.MaxRelative)
	}
	return text + c.Where.suffix(count)
}

// suffix leaves out a region that says no more than the rows' own keys.
func (r Region) suffix(rows int) string {
	if len(r.Limits) == 0 || rows == 1 || rows <= mostSpans && !r.Whole {
		return ""
	}
	return "; " + r.String()
}

// String is as in "only network = alpha, step = 24-50". It is empty for a region without limits.
func (r Region) String() string {
	if len(r.Limits) == 0 {
		return ""
	}
	parts := make([]string, len(r.Limits))
	for i, l := range r.Limits {
		parts[i] = l.Column + " = " + shorten(strings.Join(l.Values, " or "))
	}
	text := "only " + strings.Join(parts, ", ")
	if r.Whole {
		text += " (all such rows)"
	}
	return text
}

const longestValue = 60

func shorten(text string) string {
	if runes := []rune(text); len(runes) > longestValue {
		return string(runes[:longestValue-1]) + "…"
	}
	return text
}

// excerpts shortens two values, and keeps the place where they first differ.
func excerpts(old, new string) (string, string) {
	a, b := []rune(old), []rune(new)
	common := 0
	for common < min(len(a), len(b)) && a[common] == b[common] {
		common++
	}
	if skip := common - longestValue/4; skip > 0 && max(len(a), len(b)) > longestValue {
		old, new = "…"+string(a[skip:]), "…"+string(b[skip:])
	}
	return shorten(old), shorten(new)
}

// atMost replaces the tail of a long list by its length.
func atMost(n int, items []string) []string {
	if len(items) <= n {
		return items
	}
	return append(items[:n:n], "and "+strconv.Itoa(len(items)-n)+" more")
}

func number(n int) string { return humanize.Comma(int64(n)) }

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}
