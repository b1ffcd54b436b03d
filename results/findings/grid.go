package findings

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"example.org/repro/results/claim"
)

// Grid is quantities that were measured on the same groups.
type Grid struct {
	// Groups heads the columns. It is one empty name for quantities of the whole.
	Groups []string
	Rows   []Row
}

// Row is a quantity, with a cell for each group, or for the first few.
type Row struct {
	Quantity string
	Cells    []Cell
}

// Cell has the model's number and those of its controls; either may be missing.
type Cell struct {
	Model    string
	Controls []string
}

// Grouped reports whether the columns have names.
func (g Grid) Grouped() bool { return !slices.Equal(g.Groups, []string{""}) }

// Grids lays out the evidence, in its own order.
func (c Claim) Grids() []Grid {
	var quantities []Grid // of one row each
	for _, e := range c.Evidence {
		name := withUnit(e.Quantity, e.Unit)
		i := slices.IndexFunc(quantities, func(g Grid) bool { return g.Rows[0].Quantity == name })
		if i < 0 {
			i, quantities = len(quantities), append(quantities, Grid{Rows: []Row{{Quantity: name}}})
		}
		quantities[i].put(e, c.isControl(e))
	}
	var grids []Grid
	for _, quantity := range quantities {
		n := len(quantity.Groups)
		if i := slices.IndexFunc(grids, func(g Grid) bool { return slices.Equal(g.Groups[:min(n, len(g.Groups))], quantity.Groups) }); i >= 0 {
			grids[i].Rows = append(grids[i].Rows, quantity.Rows...)
		} else {
			grids = append(grids, quantity)
		}
	}
	return grids
}

func (g *Grid) put(e claim.Estimate, control bool) {
	row := &g.Rows[0]
	column := slices.Index(g.Groups, e.Group)
	if column < 0 {
		column, g.Groups, row.Cells = len(g.Groups), append(g.Groups, e.Group), append(row.Cells, Cell{})
	}
	if cell := &row.Cells[column]; control {
		cell.Controls = append(cell.Controls, estimate(e))
	} else {
		cell.Model = estimate(e)
	}
}

func withUnit(quantity, unit string) string {
	if unit == "" {
		return quantity
	}
	return quantity + ", " + unit
}

// estimate is the mean, with half the width of its 95% interval if there are several seeds.
func estimate(f claim.Estimate) string {
	mean := round(f.Mean, decimals(f))
	if f.N < 2 {
		return mean
	}
	return mean + " ±" + round((f.High-f.Low)/2, decimals(f))
}

// decimals is how many are worth reading.
func decimals(f claim.Estimate) int {
	switch size := math.Abs(f.Mean); {
	case f.Unit == "%":
		return 1
	case size >= 1 && size == math.Trunc(size) && f.Low == f.High:
		return 0
	case size >= 1:
		return 2
	}
	return 3
}

func round(x float64, decimals int) string {
	if math.Abs(x) >= 1e6 {
		return strconv.FormatFloat(x, 'g', 3, 64)
	}
	text := strconv.FormatFloat(x, 'f', decimals, 64)
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return text
}
