package own

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/suggest"
	"example.org/repro/pipeline/table"
	"example.org/repro/results/query"
)

// use is what any declaration asks of a table.
type use struct {
	manifest.Selection
	kind, name string
	conditions []string
	// numbers are columns that must hold numbers, and others those that must be there.
	numbers, others []string
	// fault is what is wrong with the declaration by itself.
	fault error
}

// joined finds what would otherwise pass for part of a label.
var joined = regexp.MustCompile(`(?i)\s(and|or)\s|[&|]`)

func isClaimName(name string) bool {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.", r)
	}
	return name != "" && !strings.ContainsFunc(name, odd)
}

func uses(o manifest.Own) (all []use) {
	need := func(met bool, what string) error {
		if met {
			return nil
		}
		return errors.New("it needs " + what)
	}
	finite := func(x *float64) bool { return x != nil && !math.IsNaN(*x) && !math.IsInf(*x, 0) }
	for _, n := range o.Published {
		all = append(all, use{n.Selection, "published", n.Quantity, n.Where, []string{n.Column}, nil, cmp.Or(
			need(n.Quantity != "", "`quantity`, which says what was measured"),
			need(n.Source != "", "`source`, the paper that gives the number"),
			need(finite(n.Value), "`value`, the published number"),
			need(finite(n.Within) && *n.Within >= 0, "`within`, how far your mean may lie from the value and still match"),
			need(n.Column != "", "`column`, whose mean is your number"))})
	}
	for _, c := range o.Claims {
		all = append(all, use{c.Selection, "claim", c.Name, slices.Concat(c.Where, c.Holds), nil, nil, cmp.Or(
			need(isClaimName(c.Name), "a `name` of letters, digits, _, - and ."),
			need(c.Says != "", "`says`, the claim in words"),
			need(len(c.Holds) > 0, "`holds`, a condition such as \"effect>0\""))})
	}
	for _, c := range o.Curves {
		all = append(all, use{c.Selection, "curve", c.Name, c.Where, []string{c.X, c.Y}, c.By, cmp.Or(
			need(manifest.CheckName(c.Name) == nil, "a `name` of lower-case letters, digits and _"),
			need(c.X != "" && c.Y != "", "`x` and `y`, two columns of numbers"))})
	}
	return all
}

// Check refuses the mistakes that show before any work. The schemas are those of the tables whose columns are known.
func Check(g *pipeline.Graph, schemas map[string]table.Schema) error {
	for name := range judged {
		if writer := g.Stages.Writer(name); writer != nil && writer.Own {
			return fmt.Errorf("stage %s: outputs: repro keeps the name %s for its own table", writer.Name, name)
		}
	}
	all := uses(g.Request.Own)
	for i, u := range all {
		err := cmp.Or(u.fault, u.checkTable(g), u.checkColumns(g, schemas))
		if slices.ContainsFunc(all[:i], func(e use) bool { return e.kind == u.kind && e.name == u.name }) {
			err = cmp.Or(u.fault, errors.New("an earlier one has that name"))
		}
		if err != nil {
			return blame(u.Selection, u.kind, u.name, err)
		}
	}
	return nil
}

func (u use) checkTable(g *pipeline.Graph) error {
	var names []string
	for _, s := range g.Stages {
		names = append(names, s.Writes...)
	}
	switch writer := g.Stages.Writer(u.Table); {
	case u.Table == "":
		return errors.New("it needs `table`")
	case writer == nil:
		return suggest.Unknown("table", u.Table, names)
	case len(g.Request.Stages) == 0 && !slices.ContainsFunc(g.Tasks, func(t *pipeline.Task) bool { return t.Stage == writer }):
		return fmt.Errorf("this run has no table %s: no parameter asks for it", u.Table)
	}
	return nil
}

func (u use) checkColumns(g *pipeline.Graph, schemas map[string]table.Schema) error {
	numbers, others := slices.Clone(u.numbers), slices.Clone(u.others)
	for _, text := range u.conditions {
		c, err := query.Parse(text)
		if err == nil && c.IsBound() { // what is wrong with it on a column of numbers is wrong on any
			_, err = c.On(lone(c.Column, 0))
		}
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", text, err)
		case strings.ContainsAny(c.Operand, "<>=") && joined.MatchString(c.Operand):
			return fmt.Errorf(`%s: give several conditions as a list, as in ["a=x", "b>0"]`, text)
		case c.IsBound():
			numbers = append(numbers, c.Column)
		default:
			others = append(others, c.Column)
		}
	}
	writer := g.Stages.Writer(u.Table)
	gathered := writer != nil && g.Stages.Needs(writer, func(s *pipeline.Stage) bool { return s.Gathers })
	schema, known := schemas[u.Table]
	for i, name := range slices.Concat(numbers, others) {
		field := slices.Index(schema.Names(), name)
		switch {
		case g.Request.Params[param.Key(name)] != "" && !gathered:
			return fmt.Errorf("%s is a parameter, and each point of a sweep is taken by itself; a stage with per = \"sweep\" can compare them", name)
		case !known:
		case field < 0:
			return suggest.Unknown("column", name, schema.Names())
		case i < len(numbers) && !schema.Fields[field].Type.IsNumber():
			return errors.New("the column " + name + " does not hold numbers")
		}
	}
	return nil
}
