package own

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/table"
	"example.org/repro/results/claim"
	"example.org/repro/results/query"
	"example.org/repro/results/source"
)

// Paper is a request's claims and published numbers, as a claim.Judge.
type Paper manifest.Request

// judged gives the tables of the claims stage as they stand, so that a claim can be about what was judged before it.
var judged = map[string]func(*claim.Rows) *table.Table{
	claim.Claims.Name():    func(r *claim.Rows) *table.Table { return claim.Claims.Table(r.Claims) },
	claim.Verdicts.Name():  func(r *claim.Rows) *table.Table { return claim.Verdicts.Table(r.Verdicts) },
	claim.Evidence.Name():  func(r *claim.Rows) *table.Table { return claim.Evidence.Table(r.Evidence) },
	claim.Published.Name(): func(r *claim.Rows) *table.Table { return claim.Published.Table(r.Published) },
}

// Tables implements claim.Judge.
func (p Paper) Tables() (reads []stage.Table) {
	for _, u := range uses(manifest.Own{Claims: p.Claims, Published: p.Published}) {
		if judged[u.Table] == nil && !slices.Contains(reads, stage.Table(named(u.Table))) {
			reads = append(reads, named(u.Table))
		}
	}
	return reads
}

// Packages implements claim.Judge.
func (Paper) Packages() []string { return []string{stage.PackageOf(pick)} }

// Judge implements claim.Judge. Each statement is a paper of its own, as each has its own rows, and perhaps no seeds.
func (p Paper) Judge(model string, from *source.Tables, into *claim.Rows) {
	in := &tables{from: from}
	judge := func(s manifest.Selection, fill func(*claim.Paper[[]int], *table.Table) error) error {
		var t *table.Table
		if sofar := judged[s.Table]; sofar != nil {
			t, *in = sofar(into), tables{from: from}
		} else {
			t = in.read(s.Table)
		}
		rows, err := pick(t, s)
		paper := claim.Paper[[]int]{Cases: func(*source.Tables) map[int32][]int { return in.cases(rows, p.Seeds) }}
		if err == nil {
			err = fill(&paper, t)
		}
		if err == nil {
			paper.Judge(model, from, into)
		}
		return err
	}
	for _, n := range p.Published {
		in.fail(blame(n.Selection, "published", n.Quantity, judge(n.Selection, func(paper *claim.Paper[[]int], t *table.Table) error {
			column, err := numbers(t, n.Column)
			paper.Numbers = []claim.Number[[]int]{{
				Quantity: n.Quantity, Source: n.Source, Published: *n.Value, Within: *n.Within, Fitted: n.Fitted,
				Ours: func(rows []int) float64 { return mean(column, rows) },
			}}
			return err
		})))
	}
	for _, c := range p.Claims {
		in.fail(blame(c.Selection, "claim", c.Name, judge(c.Selection, func(paper *claim.Paper[[]int], t *table.Table) error {
			test, err := newTest(t, c)
			paper.Claims = []claim.Claim[[]int]{{Topic: c.Name, Statement: c.Says, Criterion: criterion(c), Test: test}}
			return err
		})))
	}
}

func criterion(c manifest.Claim) string {
	return "Every row of " + c.Table + where(c.Selection) + " has " + strings.Join(c.Holds, " and ") + "."
}

// requirement is one of a claim's conditions, on one table.
type requirement struct {
	query.Condition
	text   string
	column *table.Column
	test   query.Test
}

// met lets no missing value pass, where a filter such as x!=0 would.
func (r requirement) met(row int) bool {
	missing := r.column.IsNull(row) || r.Operator == "!=" && r.column.Type.IsFloat() && math.IsNaN(r.column.Float(row))
	return !missing && r.test(row)
}

func newTest(t *table.Table, c manifest.Claim) (func(*claim.Test, []int), error) {
	var requirements []requirement
	for _, text := range c.Holds {
		r := requirement{text: text}
		var err error
		r.Condition, err = query.Parse(text)
		if r.AnyLabel = true; err == nil { // that no row has the label is a finding, and no mistake
			r.test, err = r.On(t)
		}
		if err != nil {
			return nil, fmt.Errorf("holds: %s: %w", text, err)
		}
		r.column = t.Column(r.Column)
		if r.column.Type == table.Label && t.Column(r.Operand) != nil && !slices.Contains(r.column.Labels(), r.Operand) && r.Operator == "!=" {
			return nil, fmt.Errorf("holds: %s: a condition compares with a value, and %s is a column; have your stage write the comparison", text, r.Operand)
		}
		requirements = append(requirements, r)
	}
	return func(test *claim.Test, rows []int) {
		if len(rows) == 0 {
			test.Skip(claim.NotJudged, "no row is selected")
			return
		}
		for i, r := range requirements {
			failing := slices.DeleteFunc(slices.Clone(rows), r.met)
			test.Require(len(failing) == 0, "%s", r.explain(t, failing, len(rows)))
			switch repeated := slices.ContainsFunc(requirements[:i], func(e requirement) bool { return e.column == r.column }); {
			case repeated:
			case r.column.Type.IsNumber():
				test.Record(claim.Quantity{Name: "mean " + r.Column, Headline: i == 0}, "", "", mean(r.column, rows))
			default:
				share := float64(100*(len(rows)-len(failing))) / float64(len(rows))
				test.Record(claim.Quantity{Name: "rows with " + r.text, Unit: "%", Headline: i == 0}, "", "", share)
			}
		}
	}, nil
}

// namedRows is how many failing rows a reason names.
const namedRows = 3

func (r requirement) explain(t *table.Table, failing []int, of int) string {
	var found []string
	for _, row := range failing[:min(len(failing), namedRows)] {
		found = append(found, r.Column+" is "+r.shown(row)+at(t, row, of))
	}
	if of == 1 {
		return strings.Join(found, "") + ", against " + r.text
	}
	if len(failing) > namedRows {
		found = append(found, "and so on")
	}
	return fmt.Sprintf("%s fails in %d of %d rows (%s)", r.text, len(failing), of, strings.Join(found, "; "))
}

// shown rounds a number, unless it would then seem to be on the other side of the bound.
func (r requirement) shown(row int) string {
	if r.column.IsNull(row) {
		return "missing"
	}
	if r.column.Type.IsFloat() {
		short := strconv.FormatFloat(r.column.Float(row), 'g', 4, 64)
		rounded, _ := strconv.ParseFloat(short, 64)
		passes, err := r.On(lone(r.Column, rounded))
		if err == nil && !passes(0) {
			return short
		}
	}
	return r.column.Text(row)
}

// lone is a table of one number.
func lone(column string, x float64) *table.Table {
	return &table.Table{Columns: []*table.Column{table.Constant(column, x)}}
}

// at names a row by its key, or else by its number in the table, unless it is the only one.
func at(t *table.Table, row, of int) string {
	var key []string
	for _, c := range t.Key() {
		if c.Name != string(manifest.SeedKey) {
			key = append(key, c.Name+" = "+c.Text(row))
		}
	}
	switch {
	case key != nil:
		return " at " + strings.Join(key, ", ")
	case of > 1:
		return fmt.Sprint(" in row ", row+1)
	}
	return ""
}
