package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/table"
	"example.org/repro/simkernel/erp"
	"example.org/repro/stages/n400/internal/network"
	"example.org/repro/stages/n400/n400rows"
	"example.org/repro/stages/sheet"
	"example.org/repro/stages/wordlist"
)

// The limits of an experiment.
const (
	maxPairs      = 200_000
	maxConditions = 500
)

// onlyCondition names the condition of a file that has no column for it.
const onlyCondition = "all"

var roles = []sheet.Role{
	{Name: "prime", Required: true, Usual: []string{"cue"},
		Hint: "One row is one pair, so a file with a column of primes for each condition must first be stacked into the columns prime, target and condition."},
	{Name: "target", Required: true, Usual: []string{"word", "probe", "association"}},
	{Name: "condition", Usual: []string{"cond", "relatedness", "relation", "prime type"}},
}

type pair struct{ condition, prime, target string }

// stimuli is a list of distinct pairs, sorted so that the order of the file's rows is irrelevant.
type stimuli struct {
	pairs    []pair
	patterns map[string]string // of each prime and target
	// With pairs.columns, the results have all the file's rows: the pair of each, its number among that pair's rows, and
	// its covariates.
	pairOf, occurrence []int32
	covariates         sheet.Covariates
}

func (p Params) parse(alphabet wordlist.Alphabet) (stimuli, error) {
	file, err := sheet.Read(p.File.Data, sheet.Request{Format: p.Format, Rules: p.Spelling.Rules, Section: "pairs", Roles: roles})
	switch {
	case err != nil:
		return stimuli{}, err
	case len(file.Rows) == 0:
		return stimuli{}, errors.New("there are no pairs below the header")
	case len(file.Rows) > maxPairs:
		return stimuli{}, fmt.Errorf("%d pairs are more than the limit of %d", len(file.Rows), maxPairs)
	}
	var faults sheet.Faults
	var shown []wordlist.Shown
	s := stimuli{patterns: map[string]string{}}
	rows, labels := map[pair][]sheet.Row{}, sheet.Labels{}
	for _, row := range file.Rows {
		next := pair{onlyCondition, alphabet.Normalise(row.Get("prime")), alphabet.Normalise(row.Get("target"))}
		if file.Has("condition") {
			next.condition = labels.Add(row.Get("condition"), row.Line, &faults)
		}
		p.check(file, row, next, rows[next], &faults)
		for _, item := range []string{next.prime, next.target} {
			if _, known := s.patterns[item]; !known {
				s.patterns[item], _ = alphabet.Encode(item) // Check says why not
				shown = append(shown, wordlist.Shown{Line: row.Line, Text: item})
			}
		}
		rows[next] = append(rows[next], row)
	}
	if len(labels) > maxConditions {
		return s, fmt.Errorf("there are %d conditions, which is more than the limit of %d", len(labels), maxConditions)
	}
	alphabet.Check(shown, &faults)
	s.pairs = slices.SortedFunc(maps.Keys(rows), func(a, b pair) int {
		return cmp.Or(strings.Compare(a.condition, b.condition), strings.Compare(a.prime, b.prime), strings.Compare(a.target, b.target))
	})
	if len(p.Format.Columns) > 0 {
		var each [][]sheet.Row
		for i, pair := range s.pairs {
			for n := range rows[pair] {
				s.pairOf, s.occurrence, each = append(s.pairOf, int32(i)), append(s.occurrence, int32(n+1)), append(each, rows[pair][n:n+1])
			}
		}
		s.covariates = file.Covariates(each, &faults)
	}
	return s, faults.Err()
}

// check takes a row with its pair, and the earlier rows that have the same.
func (p Params) check(file *sheet.Sheet, row sheet.Row, next pair, earlier []sheet.Row, faults *sheet.Faults) {
	switch {
	case next.target == "":
		faults.Add(row.Line, "only the prime can be blank", "the target is missing")
	case next.condition == "":
		faults.Add(row.Line, "", "the condition is missing")
	case len(earlier) > 0 && len(p.Format.Columns) == 0:
		faults.Add(row.Line, `a pair gives the same response every time; to keep each row in the results all the same, set pairs.columns = ["target"]`,
			"the same pair and condition are already on line %d", earlier[0].Line)
	}
	for _, role := range []string{"prime", "target"} {
		if row.Get(role) != "" && file.Role(role).Blank(row) && !p.Spelling.Lenient {
			faults.Add(row.Line, `leave the cell empty for a blank, or for the letters write na, or "NA" in quotation marks`, "the %s NA could be R's mark for an empty cell", role)
		}
	}
}

// writeTrials takes a table with a row for each pair.
func (s stimuli) writeTrials(env *stage.Env, t *table.Table) (err error) {
	name := n400rows.ExperimentTrials.Name()
	if s.pairOf != nil {
		for i, c := range t.Columns {
			t.Columns[i] = c.Take(s.pairOf)
		}
		occurrence := table.NewColumn("occurrence", s.occurrence, nil)
		occurrence.Key = true
		t.Columns = slices.Insert(t.Columns, len(t.Key()), occurrence)
	}
	if len(s.covariates) > 0 {
		env.Note("%s", s.covariates.AppendTo(t, name))
	}
	env.Tables[name], err = t.Encode()
	return err
}

// trials gives the pairs as the kernel takes them.
func (s stimuli) trials() (inputs [][]float32, pairs []erp.Pair) {
	indices := map[string]int{}
	index := func(item string) int {
		if _, seen := indices[item]; !seen {
			indices[item], inputs = len(inputs), append(inputs, network.Pattern(s.patterns[item]))
		}
		return indices[item]
	}
	for _, p := range s.pairs {
		pairs = append(pairs, erp.Pair{Prime: index(p.prime), Target: index(p.target)})
	}
	return inputs, pairs
}
