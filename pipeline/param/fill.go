package param

import (
	"encoding/json"
	"fmt"
	"reflect"

	"example.org/repro/pipeline/stage"
)

// Files gives the bytes of the user's file at a path.
type Files func(path string) ([]byte, error)

// Fill makes a parameter struct. A parameter that values lacks takes its default.
func (s *Struct) Fill(values Values, seed int32, variant string, files Files) (reflect.Value, error) {
	params := reflect.New(s.typ).Elem()
	if s.PerSeed() {
		params.FieldByIndex(s.seed).SetInt(int64(seed))
	}
	if s.PerVariant() {
		params.FieldByIndex(s.variant).SetString(variant)
	}
	for i, d := range s.Decls {
		value, given := values[d.Key]
		if !given {
			value = d.Default
		}
		if err := d.store(params.FieldByIndex(s.fields[i]), value, files); err != nil {
			return params, &stage.ParamError{Key: string(d.Key), Err: err}
		}
	}
	return params, nil
}

func (d Decl) store(field reflect.Value, value Value, files Files) error {
	switch {
	case d.Auto && value == Auto, d.Kind == File && value.String() == "":
		return nil
	case d.Kind == File:
		data, err := files(value.String())
		field.Set(reflect.ValueOf(stage.File{Given: true, Data: data}))
		return err
	}
	return json.Unmarshal([]byte(value), field.Addr().Interface())
}

// Defaults is the struct P with every parameter at its default, for seed 1 and the given variant.
// It panics on a faulty tag, and is meant for tests.
func Defaults[P any](variant string) P {
	s, err := Analyse(reflect.TypeFor[P]())
	if err != nil {
		panic(err)
	}
	params, err := s.Fill(nil, 1, variant, func(path string) ([]byte, error) {
		return nil, fmt.Errorf("a default cannot name the file %s", path)
	})
	if err != nil {
		panic(err)
	}
	return params.Interface().(P)
}
