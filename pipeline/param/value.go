// Package param derives parameter declarations from the tags of stages' parameter structs, parses and checks values,
// and fills the structs. Package stage describes the tags.
package param

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Key is a parameter's dotted name, such as "train.rate".
type Key string

// Value is a parameter's value in the one spelling that equal values share. It is valid JSON and valid TOML.
type Value string

// Auto is the value of a parameter that is left for the stage to work out.
const Auto Value = `"auto"`

// Values assigns values to parameters.
type Values map[Key]Value

// Text is the Value of a string.
func Text(s string) Value { return literal(s) }

// literal cannot fail: it is given only strings, booleans and finite numbers.
func literal[T any](v T) Value {
	data, _ := json.Marshal(v)
	return Value(data)
}

// String is the value as people write it: text has no quotes.
func (v Value) String() string {
	var text string
	if strings.HasPrefix(string(v), `"`) && json.Unmarshal([]byte(v), &text) == nil {
		return text
	}
	return string(v)
}

// MarshalJSON implements json.Marshaler.
func (v Value) MarshalJSON() ([]byte, error) { return []byte(v), nil }

// UnmarshalJSON implements json.Unmarshaler.
func (v *Value) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		*v = Value(data)
		return nil
	}
	var compact bytes.Buffer
	err := json.Compact(&compact, data)
	*v = Value(compact.String())
	return err
}

// Keys lists the keys in order.
func (vs Values) Keys() []Key { return slices.Sorted(maps.Keys(vs)) }

// With is a copy of vs in which changes take precedence.
func (vs Values) With(changes Values) Values {
	merged := make(Values, len(vs)+len(changes))
	maps.Copy(merged, vs)
	maps.Copy(merged, changes)
	return merged
}
