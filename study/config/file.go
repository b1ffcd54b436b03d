// Package config turns repro.toml and the command line into a request, and refuses what is wrong in them before any
// work, with the place and the nearest valid name.
package config

import (
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/slurm"
	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/suggest"
	"example.org/repro/results/diff"
)

// FileName is the config that is read if it is in the working folder.
const FileName = "repro.toml"

// File is a config file. The zero File stands for none.
type File struct {
	Sections
	// Tolerances are in the form of the flag: "serp.value=1e-6".
	Tolerances []string

	doc *document
}

// Sections is the part of a config that has the same form whatever the model.
type Sections struct {
	Models []string          `toml:"models"`
	Remote string            `toml:"remote"`
	Slurm  slurm.Settings    `toml:"slurm"`
	Stages []manifest.Script `toml:"stage"`
	manifest.Own
}

// The top-level keys that are neither parameters nor Sections.
const (
	seedsKey     = "seeds"
	sweepKey     = "sweep"
	toleranceKey = "tolerance"
)

// Parse reads a config, and checks all of it that does not depend on the parameters. Paths in it are relative to its
// folder.
func Parse(path string, data []byte) (*File, error) {
	doc, err := parseDocument(path, data)
	if err != nil {
		return nil, err
	}
	f := &File{doc: doc}
	for _, field := range doc.root.children {
		name := field.name(doc.root)
		if section, known := tomlFields(reflect.ValueOf(&f.Sections).Elem())[name]; known {
			err = field.store(section)
		} else if name == toleranceKey {
			err = f.addTolerances(field)
		}
		if err != nil {
			return nil, err
		}
	}
	if !strings.Contains(f.Remote, "://") {
		f.Remote = doc.locate(f.Remote)
	}
	for i := range f.Stages {
		f.Stages[i].Dir = filepath.ToSlash(filepath.Dir(path))
	}
	for i := range f.Claims {
		f.Claims[i].Place = f.Where(fmt.Sprint("claim.", i))
	}
	for i := range f.Published {
		f.Published[i].Place = f.Where(fmt.Sprint("published.", i))
	}
	for i := range f.Curves {
		f.Curves[i].Place = f.Where(fmt.Sprint("curve.", i))
	}
	return f, nil
}

func (f *File) addTolerances(section *entry) error {
	if section.kind != tableKind {
		return section.expected(`a table, such as { "serp.value" = 1e-6 }`)
	}
	for _, leaf := range section.leaves() {
		tolerance := leaf.spelling(section) + "=" + leaf.String()
		if _, err := diff.ParseTolerances([]string{tolerance}); err != nil {
			return leaf.blame(err)
		}
		f.Tolerances = append(f.Tolerances, tolerance)
	}
	return nil
}

// storeParams reads a [[stage]]'s params. Each gets the type of its value, or of a list's first element.
func (e *entry) storeParams(values *param.Values) (err error) {
	if e.kind != tableKind {
		return e.expected("a table, such as { window = 5 }")
	}
	*values = param.Values{}
	for _, field := range e.children {
		d := param.Decl{Key: param.Key(field.spelling(e)), List: field.kind == listKind}
		sample := field
		if d.List {
			sample = append(field.children, &entry{kind: param.String})[0] // an empty list is one of texts
		}
		if !sample.isScalar() {
			return field.expected("a number, text, true or false, or a list of one of these")
		}
		d.Kind = sample.kind
		if d.Kind == param.Int {
			d.Kind = param.Float
		}
		if (*values)[d.Key], err = field.parse(d); err != nil {
			return err
		}
	}
	return nil
}

// Where gives the file and line of a dotted key, such as "stage.0.inputs".
func (f *File) Where(key string) string {
	if f.doc == nil || f.doc.entries[key] == nil {
		return "the config"
	}
	return f.doc.entries[key].where()
}

// expected is the error for a value of the wrong shape.
func (e *entry) expected(wanted string) error {
	return e.blame(fmt.Errorf("%s: expected %s, found %s", shownKey(e.key), wanted, e.shown()))
}

// shownKey leaves out the numbers of a list's elements, which the line tells better.
func shownKey(key string) string {
	numeric := func(part string) bool { return strings.Trim(part, "0123456789") == "" }
	return strings.Join(slices.DeleteFunc(strings.Split(key, "."), numeric), ".")
}

// tomlFields gives a struct's fields by their names in a config.
func tomlFields(value reflect.Value) map[string]reflect.Value {
	fields := map[string]reflect.Value{}
	for field, target := range value.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("toml"), ","); field.Anonymous {
			maps.Copy(fields, tomlFields(target))
		} else if name != "-" {
			fields[name] = target
		}
	}
	return fields
}

// store sets a Go value from an entry of the same shape.
func (e *entry) store(target reflect.Value) (err error) {
	switch kind := target.Kind(); {
	case target.Type() == reflect.TypeFor[param.Values]():
		return e.storeParams(target.Addr().Interface().(*param.Values))
	case target.Type() == reflect.TypeFor[manifest.Conditions]() && e.kind == param.String:
		target.Set(reflect.ValueOf(manifest.Conditions{e.text}))
	case target.Type() == reflect.TypeFor[*float64]():
		x, err := strconv.ParseFloat(e.text, 64)
		if err != nil || e.kind == param.String {
			return e.expected("a number")
		}
		target.Set(reflect.ValueOf(&x))
	case kind == reflect.Bool && e.kind == param.Bool:
		target.SetBool(e.text == "true")
	case kind == reflect.Bool:
		return e.expected("true or false")
	case kind == reflect.String && e.kind == param.String:
		target.SetString(e.text)
	case kind == reflect.String:
		return e.expected("text in quotes")
	case kind == reflect.Int && e.kind == param.Int:
		_, err = fmt.Sscan(e.text, target.Addr().Interface())
	case kind == reflect.Int:
		return e.expected("a whole number")
	case kind != reflect.Slice:
		return e.storeTable(target)
	case e.kind == listKind:
		target.Set(reflect.MakeSlice(target.Type(), len(e.children), len(e.children)))
		for i := 0; i < len(e.children) && err == nil; i++ {
			err = e.children[i].store(target.Index(i))
		}
	case target.Type().Elem().Kind() == reflect.Struct:
		return e.expected("a list of tables, each headed [[" + e.key + "]]")
	default:
		return e.expected(`a list in brackets, such as ["a", "b"]`)
	}
	return err
}

// storeTable fills a map or a struct.
func (e *entry) storeTable(target reflect.Value) error {
	if e.kind != tableKind {
		return e.expected("a table of KEY = VALUE")
	}
	if target.Kind() == reflect.Map {
		target.Set(reflect.MakeMap(target.Type()))
		for _, child := range e.children {
			value := reflect.New(target.Type().Elem()).Elem()
			if err := child.store(value); err != nil {
				return err
			}
			target.SetMapIndex(reflect.ValueOf(child.spelling(e)), value)
		}
		return nil
	}
	fields := tomlFields(target)
	for _, child := range e.children {
		field, known := fields[child.name(e)]
		if !known {
			return child.blame(strayKey(child, child.name(e), slices.Sorted(maps.Keys(fields))))
		}
		if err := child.store(field); err != nil {
			return err
		}
	}
	return nil
}

// strayKey also explains the line that was added at the end of a file, and so fell into its last section.
func strayKey(e *entry, name string, known []string) error {
	err := suggest.Unknown("key", name, known)
	if e.kind == tableKind || slices.Contains(topKeys(), name) {
		return fmt.Errorf("%w If it is not part of this section, move it above the first [section]", err)
	}
	return err
}

// topKeys lists the top-level keys that are not sections of parameters.
func topKeys() []string {
	return append([]string{seedsKey, sweepKey, stage.Reading, toleranceKey}, slices.Sorted(maps.Keys(tomlFields(reflect.ValueOf(Sections{}))))...)
}
