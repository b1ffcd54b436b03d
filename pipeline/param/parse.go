package param

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.org/repro/pipeline/suggest"
)

// Parse checks a value as it is typed on a command line. A list is its elements with commas between them, with or
// without brackets.
func (d Decl) Parse(text string) (Value, error) {
	text = strings.TrimSpace(text)
	if !d.List {
		return d.ParseElement(text)
	}
	var quoted []string // a name may then have a comma in it
	if d.Kind == String && d.Choices == nil && json.Unmarshal([]byte(text), &quoted) == nil && len(quoted) > 0 {
		return literal(quoted), nil
	}
	if inner, bracketed := strings.CutPrefix(text, "["); bracketed {
		text = strings.TrimSpace(strings.TrimSuffix(inner, "]"))
	}
	var elements []Value
	if text != "" {
		for word := range strings.SplitSeq(text, ",") {
			element, err := d.ParseElement(strings.Trim(word, ` "'`))
			if err != nil {
				return "", err
			}
			elements = append(elements, element)
		}
	}
	return List(elements), nil
}

// List is the Value of a list.
func List(elements []Value) Value {
	if len(elements) == 0 {
		return "[]"
	}
	return literal(elements)
}

// ParseElement checks a single value, or one element of a list. Text is taken as it is, with any spaces and quotes.
func (d Decl) ParseElement(text string) (Value, error) {
	if d.Auto && strings.EqualFold(text, Auto.String()) {
		return Auto, nil
	}
	switch d.Kind {
	case Bool:
		truth, err := strconv.ParseBool(text)
		if err != nil {
			return "", d.Mismatch(strconv.Quote(text))
		}
		return literal(truth), nil
	case Int, Float:
		return d.parseNumber(text)
	}
	if d.Choices == nil {
		return Text(text), nil
	}
	i := slices.IndexFunc(d.Choices, func(choice string) bool { return strings.EqualFold(choice, text) })
	if i < 0 {
		return "", fmt.Errorf("%q is not one of %s; did you mean %q?",
			text, strings.Join(d.Choices, ", "), suggest.Nearest(text, d.Choices))
	}
	return Text(d.Choices[i]), nil
}

func (d Decl) parseNumber(text string) (Value, error) {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) || d.Kind == Int && x != math.Trunc(x) {
		return "", d.Mismatch(strconv.Quote(text))
	}
	whole, errWhole := strconv.ParseInt(text, 10, 64)
	before, after, _ := strings.Cut(text, ".")
	within, err := inRange(x, d.Range)
	switch {
	case err != nil:
		return "", err
	case d.Kind == Int && x != 0 && after == "000":
		return "", fmt.Errorf("%s could be %s or %[2]s000; write one of those", text, before)
	case !within || d.Kind == Int && math.Abs(x) >= 1<<53:
		return "", fmt.Errorf("%s is out of the range %s", text, d.Range)
	case errWhole == nil && x != 0 && strconv.FormatFloat(x, 'f', -1, 64) != strconv.FormatInt(whole, 10):
		return "", fmt.Errorf("%s has more digits than a number keeps", text)
	case d.Kind == Int || x == 0: // -0 is 0
		return literal(int64(x)), nil
	}
	return literal(x), nil
}

// Mismatch is the error for a value of the wrong type.
func (d Decl) Mismatch(found string) error {
	return fmt.Errorf("expected %s, found %s", d.Expects(), found)
}

// Expects says in words which type of value d takes.
func (d Decl) Expects() string {
	switch {
	case d.List && d.Kind == String:
		return "a list of names"
	case d.List && d.Kind == Bool:
		return "a list of true and false"
	case d.List:
		return "a list of " + string(d.Kind) + "s"
	case d.Auto:
		return "a " + string(d.Kind) + ` or "auto"`
	case d.Kind == File:
		return "a file name"
	case d.Kind == Bool || d.Kind == String:
		return string(d.Kind)
	}
	return "a " + string(d.Kind)
}

// inRange tests x against an interval such as "(0,1]". The empty interval text admits everything.
func inRange(x float64, interval string) (bool, error) {
	if interval == "" {
		return true, nil
	}
	from, to, _ := strings.Cut(strings.Trim(interval, "[]()"), ",")
	low, errLow := strconv.ParseFloat(strings.TrimSpace(from), 64)
	high, errHigh := strconv.ParseFloat(strings.TrimSpace(to), 64)
	if errLow != nil || errHigh != nil {
		return false, fmt.Errorf("%q is not an interval", interval)
	}
	return (x > low || x == low && strings.HasPrefix(interval, "[")) &&
		(x < high || x == high && strings.HasSuffix(interval, "]")), nil
}
