package sheet

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.org/repro/pipeline/table"
)

// Covariates are the columns without a role, as typed columns of a table.
type Covariates []Covariate

// Covariate is one of them.
type Covariate struct {
	*table.Column
	doubt string // why a column that has mostly numbers is text
}

// Covariates gives each column without a role one value for each group of rows. A column has numbers if some of those
// cells are, and the rest are missing. Where the rows of a group disagree, a number is missing and texts are joined.
func (s *Sheet) Covariates(groups [][]Row, faults *Faults) Covariates {
	var columns Covariates
	rows := slices.Concat(groups...)
	for _, c := range s.others() {
		given := slices.DeleteFunc(slices.Clone(rows), c.Missing)
		odd := slices.DeleteFunc(slices.Clone(given), func(r Row) bool { return !c.holdsText(r) })
		switch {
		case len(odd) == 0 && len(given) > 0:
			columns = append(columns, Covariate{Column: c.numbers(groups, faults)})
		case 2*len(odd) < len(given):
			doubt := fmt.Sprintf(" Most of %q is numbers, but line %d has %.40q.", c.Name, odd[0].Line, c.Text(odd[0]))
			columns = append(columns, Covariate{c.texts(groups), doubt})
		default:
			columns = append(columns, Covariate{Column: c.texts(groups)})
		}
	}
	return columns
}

// maxDigits is the most that a float64 always keeps.
const maxDigits = 15

// holdsText is also true of codes such as 007, which a number would change.
func (c *Column) holdsText(r Row) bool {
	text := c.Text(r)
	if allDigits(text) {
		return len(text) > maxDigits || len(text) > 1 && text[0] == '0'
	}
	return !isNumber(text) && infinity(text) == 0
}

// infinity is the sign of R's Inf or -Inf, such as the logarithm of a count of 0, and otherwise 0.
func infinity(text string) int {
	switch text {
	case "Inf", "inf":
		return 1
	case "-Inf", "-inf":
		return -1
	}
	return 0
}

func (c *Column) texts(groups [][]Row) *table.Column {
	values, null := make([]string, len(groups)), make([]bool, len(groups))
	for i, group := range groups {
		var texts []string
		for _, r := range group {
			if !c.Blank(r) {
				texts = append(texts, c.Text(r))
			}
		}
		slices.Sort(texts)
		values[i], null[i] = strings.Join(slices.Compact(texts), "; "), len(texts) == 0
	}
	return table.NewColumn(c.Name, values, null)
}

func (c *Column) numbers(groups [][]Row, faults *Faults) *table.Column {
	values, null := make([]float64, len(groups)), make([]bool, len(groups))
	for i, group := range groups {
		var numbers []float64
		for _, r := range group {
			if sign := infinity(c.Text(r)); sign != 0 {
				numbers = append(numbers, math.Inf(sign))
			} else if !c.Missing(r) {
				x, err := c.Number(r)
				if err != nil {
					faults.Add(r.Line, "", "%v", err)
				}
				numbers = append(numbers, x)
			}
		}
		null[i] = len(slices.Compact(numbers)) != 1
		if !null[i] {
			values[i] = numbers[0]
		}
	}
	if slices.ContainsFunc(values, func(x float64) bool { return x != math.Trunc(x) || math.Abs(x) > math.MaxInt32 }) {
		return table.NewColumn(c.Name, values, null)
	}
	whole := make([]int32, len(values))
	for i, x := range values {
		whole[i] = int32(x)
	}
	return table.NewColumn(c.Name, whole, null)
}

// AppendTo adds the covariates to a table with a row for each group, and returns a note that says so. One whose name is
// taken gets file_ in front of it.
func (cs Covariates) AppendTo(t *table.Table, tableName string) (note string) {
	taken := map[string]bool{"seed": true, "network": true, "reading": true} // merging the parts of a table can add these
	for _, c := range t.Columns {
		taken[c.Name] = true
	}
	var numbers, texts, remarks []string
	for _, original := range cs {
		c := *original.Column
		for taken[strings.ToLower(c.Name)] {
			c.Name = "file_" + c.Name
		}
		taken[strings.ToLower(c.Name)], t.Columns = true, append(t.Columns, &c)
		if c.Name != original.Name {
			remarks = append(remarks, fmt.Sprintf(" %q is named %q there, since its name is taken.", original.Name, c.Name))
		}
		if original.doubt != "" {
			remarks = append(remarks, original.doubt)
		}
		if c.Type.IsNumber() {
			numbers = append(numbers, original.Name)
		} else {
			texts = append(texts, original.Name)
		}
	}
	const few = 8
	var kinds []string
	if len(numbers) > 0 {
		kinds = append(kinds, Some(numbers, few)+" as numbers")
	}
	if len(texts) > 0 {
		kinds = append(kinds, Some(texts, few)+" as text")
	}
	return fmt.Sprintf("The file's other columns have no effect on the model. The table %s has %s.%s",
		tableName, strings.Join(kinds, ", and "), strings.Join(remarks[:min(len(remarks), few)], ""))
}
