package tabletext

import (
	"strconv"
	"strings"

	"example.org/repro/pipeline/table"
)

// kind is a set of the things that cells can be.
type kind uint8

const (
	isMissing kind = 1 << iota
	isBool
	isInteger
	isHuge // an integer that a float64 may not hold
	isFloat
	isText
	isQuoted
)

func classify(cell string) kind {
	switch cell {
	case "", "NA":
		return isMissing
	case "TRUE", "FALSE", "True", "False", "true", "false":
		return isBool
	case "NaN", "nan", "Inf", "-Inf", "inf", "-inf", "-0":
		return isFloat
	}
	unsigned := strings.TrimPrefix(cell, "-")
	rest := skipDigits(unsigned)
	switch digits := len(unsigned) - len(rest); {
	case digits > 1 && unsigned[0] == '0', digits == 0 && !strings.HasPrefix(rest, "."):
		return isText
	case rest == "" && digits < 16:
		return isInteger
	case rest == "":
		if _, err := strconv.ParseInt(cell, 10, 64); err != nil {
			return isText // such as a long string of bits
		}
		return isHuge
	case strings.HasPrefix(rest, "e+0") && len(rest) == 4 && digits == 1 && skipDigits(rest[3:]) == "":
		return isInteger // R writes 100000 as 1e+05
	}
	if _, err := strconv.ParseFloat(cell, 64); err != nil || strings.ContainsAny(cell, "_xX") {
		return isText
	}
	return isFloat
}

func skipDigits(text string) string { return strings.TrimLeft(text, "0123456789") }

// spellsValues reports whether the cells, quoted or not, read as numbers or as booleans.
func (c rawColumn) spellsValues() bool {
	var seen kind
	for _, cell := range c.cells {
		seen |= classify(cell)
	}
	seen &^= isMissing
	return seen == isBool || seen != 0 && seen&(isBool|isText) == 0
}

func (c rawColumn) typed(isKey bool) *table.Column {
	var seen kind
	for row, cell := range c.cells {
		if c.quoted[row] && cell != "" {
			seen |= isQuoted
		} else {
			seen |= classify(cell)
		}
	}
	switch seen &^= isMissing; {
	case seen == isBool:
		return convert(c, func(cell string) bool { return cell[0] == 'T' || cell[0] == 't' })
	case seen&(isBool|isText|isQuoted) != 0:
		return c.labels(seen == isQuoted)
	case seen&isFloat == 0 && (isKey && seen != 0 || seen&isHuge != 0):
		return convert(c, parseInteger)
	case isKey && seen == 0:
		return c.labels(false)
	}
	return convert(c, parseFloat)
}

func (c rawColumn) labels(naIsMissing bool) *table.Column {
	null := make([]bool, len(c.cells))
	for row, cell := range c.cells {
		null[row] = !c.quoted[row] && (cell == "" || cell == "NA" && naIsMissing)
	}
	return table.NewColumn(c.name, c.cells, null)
}

func convert[T table.Value](c rawColumn, parse func(cell string) T) *table.Column {
	values, null := make([]T, len(c.cells)), make([]bool, len(c.cells))
	for row, cell := range c.cells {
		if null[row] = cell == "" || cell == "NA"; !null[row] {
			values[row] = parse(cell)
		}
	}
	return table.NewColumn(c.name, values, null)
}

// parseFloat and parseInteger take cells that classify has accepted.
func parseFloat(cell string) float64 {
	x, _ := strconv.ParseFloat(cell, 64)
	return x
}

func parseInteger(cell string) int64 {
	if n, err := strconv.ParseInt(cell, 10, 64); err == nil {
		return n
	}
	return int64(parseFloat(cell))
}
