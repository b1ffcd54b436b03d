// Package claim judges a paper's claims over seeds, and sets our numbers beside its own. It knows no model.
package claim

import (
	"maps"
	"math"
	"slices"

	"example.org/repro/pipeline/stage"
	"example.org/repro/results/source"
	"example.org/repro/simkernel/sample"
)

// Paper is what was published about a model. A Case is what its claims need to know of one seed.
type Paper[Case any] struct {
	Reads []stage.Table
	// Cases distils those tables, by seed. A model without randomness gives one case, under Unseeded.
	Cases   func(*source.Tables) map[int32]Case
	Claims  []Claim[Case]
	Numbers []Number[Case]
}

// Unseeded stands for the seed of a model without randomness.
const Unseeded = -1

// Claim is a statement, with the way to test it. Its thresholds are constants on purpose: a claim that can be loosened
// until it holds says nothing.
type Claim[Case any] struct {
	// Topic follows the model's name in the claim's id.
	Topic, Statement, Criterion string
	Test                        func(*Test, Case)
}

// Number is a published number, with the way to measure ours. The fields are those of Comparison.
type Number[Case any] struct {
	Quantity, Source  string
	Published, Within float64
	Fitted            bool
	// Ours is NaN if the case does not give the number.
	Ours func(Case) float64
}

// Judge is a Paper, whatever its type of case.
type Judge interface {
	Tables() []stage.Table
	// Packages has the import paths of the code that judges.
	Packages() []string
	// Judge appends the findings for a model. Without tables, they say only what is claimed and was published.
	Judge(model string, from *source.Tables, into *Rows)
}

// Rows is the tables that judging gives.
type Rows struct {
	Claims    []Tally
	Verdicts  []SeedVerdict
	Evidence  []Estimate
	Published []Comparison
}

// Tables implements Judge.
func (p Paper[Case]) Tables() []stage.Table { return p.Reads }

// Packages implements Judge.
func (p Paper[Case]) Packages() []string {
	packages := []string{stage.PackageOf(p.Cases)}
	for _, c := range p.Claims {
		packages = append(packages, stage.PackageOf(c.Test))
	}
	for _, n := range p.Numbers {
		packages = append(packages, stage.PackageOf(n.Ours))
	}
	return packages
}

// Judge implements Judge.
func (p Paper[Case]) Judge(model string, from *source.Tables, into *Rows) {
	cases := p.Cases(from)
	seeds := slices.Sorted(maps.Keys(cases))
	for _, c := range p.Claims {
		tests := make([]Test, len(seeds))
		for i, seed := range seeds {
			tests[i].seed = seed
			c.Test(&tests[i], cases[seed])
		}
		into.add(Tally{ID: model + "." + c.Topic, Statement: c.Statement, Criterion: c.Criterion}, tests)
	}
	for _, n := range p.Numbers {
		var ours sample.Sample
		for _, seed := range seeds {
			if value := n.Ours(cases[seed]); !math.IsNaN(value) {
				ours.Add(value)
			}
		}
		row := Comparison{
			Model: model, Quantity: n.Quantity, Source: n.Source, Published: n.Published, Within: n.Within, Fitted: n.Fitted, N: int32(ours.N),
		}
		row.Ours, row.Low, row.High = ours.Interval()
		row.Missed = math.Abs(row.Ours-row.Published) > row.Within
		into.Published = append(into.Published, row)
	}
}
