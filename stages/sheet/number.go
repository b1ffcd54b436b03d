package sheet

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Number reads a role's cell as [Column.Number] does.
func (r Row) Number(role string) (float64, error) {
	if !r.sheet.Has(role) {
		return 0, fmt.Errorf("the column %s is missing", role)
	}
	return r.sheet.roles[role].Number(r)
}

// Number reads a cell as a finite number with a decimal point or comma, and perhaps thousands separators. "1,234" could
// be either, and is an error unless the column's other cells settle it. Errors name the column, and leave the line to
// [Faults]. It is not safe for concurrent use.
func (c *Column) Number(r Row) (float64, error) {
	x, err := readNumber(c.Text(r), func() marks { return c.learnMarks(r.sheet) })
	if err != nil {
		return 0, fmt.Errorf("in the column %s, %w", c.Name, err)
	}
	return x, nil
}

func (c *Column) learnMarks(s *Sheet) marks {
	if c.marks == nil {
		// Spreadsheets separate by semicolons where the comma is the decimal mark.
		c.marks = &marks{pointByDefault: s.separator != ';'}
		for _, row := range s.Rows {
			c.marks.learn(c.Text(row))
		}
	}
	return *c.marks
}

// marks records how the unambiguous numbers of a column use the point and the comma.
type marks struct {
	point, comma   markUse
	pointByDefault bool
}

type markUse struct{ decimal, thousands bool }

func (m *marks) learn(text string) {
	withPoint, pointOK := parse(text, ".", ",")
	withComma, commaOK := parse(text, ",", ".")
	hasPoint, hasComma := strings.Contains(text, "."), strings.Contains(text, ",")
	switch {
	case pointOK && commaOK && withPoint != withComma:
	case pointOK:
		m.point.decimal, m.comma.thousands = m.point.decimal || hasPoint, m.comma.thousands || hasComma
	case commaOK:
		m.comma.decimal, m.point.thousands = m.comma.decimal || hasComma, m.point.thousands || hasPoint
	}
}

func readNumber(text string, ofColumn func() marks) (float64, error) {
	withPoint, pointOK := parse(text, ".", ",")
	withComma, commaOK := parse(text, ",", ".")
	switch {
	case text == "":
		return 0, errors.New("a number is missing")
	case !pointOK && !commaOK:
		return 0, fmt.Errorf("%.40q is not a number", text)
	case !pointOK:
		return withComma, nil
	case !commaOK || withPoint == withComma:
		return withPoint, nil
	}
	m := ofColumn()
	use, fraction, whole := m.comma, withComma, withPoint
	if strings.Contains(text, ".") {
		use, fraction, whole = m.point, withPoint, withComma
		use.decimal = use.decimal || m.pointByDefault && !use.thousands && !m.comma.decimal
	}
	switch {
	case use.decimal && !use.thousands:
		return fraction, nil
	case use.thousands && !use.decimal:
		return whole, nil
	}
	return 0, fmt.Errorf("%q could be a fraction or a whole number; write %s0 for the fraction or %.0f for the whole number", text, text, whole)
}

// parse reads text under one convention. Spaces and apostrophes separate thousands in both.
func parse(text, decimal, thousands string) (float64, bool) {
	if before, after, _ := strings.Cut(text, decimal); allDigits(before) && (after == "" || allDigits(after)) {
		x, err := strconv.ParseFloat(strings.Replace(text, decimal, ".", 1), 64)
		return x, err == nil
	}
	sign, text := cutSign(strings.ReplaceAll(text, "−", "-"))
	mantissa, exponent, scientific := strings.Cut(strings.ToLower(text), "e")
	whole, fraction, _ := strings.Cut(mantissa, decimal)
	for _, separator := range []string{thousands, " ", "'", "’"} {
		if !scientific && strings.Contains(whole, separator) {
			groups := strings.Split(whole, separator)
			if !inThousands(groups) {
				return 0, false
			}
			whole = strings.Join(groups, "")
			break
		}
	}
	if _, digits := cutSign(exponent); !allDigits(whole+fraction) || scientific && !allDigits(digits) {
		return 0, false
	}
	if scientific {
		fraction += "e" + exponent
	}
	x, err := strconv.ParseFloat(sign+whole+"."+fraction, 64)
	return x, err == nil
}

func inThousands(groups []string) bool {
	for _, group := range groups[1:] {
		if len(group) != 3 {
			return false
		}
	}
	return groups[0] != "" && len(groups[0]) <= 3 && groups[0][0] != '0'
}

func cutSign(text string) (sign, rest string) {
	if strings.HasPrefix(text, "-") || strings.HasPrefix(text, "+") {
		return text[:1], text[1:]
	}
	return "", text
}

func allDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

func isNumber(text string) bool {
	_, withPoint := parse(text, ".", ",")
	_, withComma := parse(text, ",", ".")
	return withPoint || withComma
}
