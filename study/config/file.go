// Package config turns repro.toml and the command line into a request, and refuses what is wrong in them before any
// work, with the place and the nearest valid name.
package config

import (
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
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
	Remote string            `toml:"remote"`
	Slurm  slurm.Settings    `toml:"slurm"`
	Stages []manifest.Script `toml:"stage"`
}

// The top-level keys that are neither parameters nor Sections.
const (
	seedsKey     = "seeds"
	sweepKey     = "sweep"
	toleranceKey = "tolerance"
)

// A [[stage]]'s params are no field of its type, as their types are the user's choice.
const (
	stageKey  = "stage"
	paramsKey = "params"
)

// Parse reads a config, and checks all of it that does not depend on the parameters. Paths in it are relative to its
// folder.
func Parse(path string, data []byte) (*File, error) {
	doc, err := parseDocument(path, data)
	if err != nil {
		return nil, err
	}
	f := &File{doc: doc}
	sections := tomlFields(reflect.TypeFor[Sections]())
	var scripts []entry
	for _, field := range doc.root.fields() {
		name := field.name(doc.root)
		if name == stageKey {
			scripts = field.elements()
		}
		if typ, known := sections[name]; known {
			err = checkShape(field, typ)
		} else if name == toleranceKey {
			err = f.addTolerances(field)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := decode(doc, &f.Sections); err != nil {
		return nil, err
	}
	if !strings.Contains(f.Remote, "://") {
		f.Remote = doc.locate(f.Remote)
	}
	for i := range f.Stages {
		f.Stages[i].Dir = filepath.ToSlash(filepath.Dir(path))
		if f.Stages[i].Params, err = scriptParams(scripts[i]); err != nil {
			return nil, err
		}
	}
	return f, nil
}

func (f *File) addTolerances(section entry) error {
	if section.fields() == nil {
		return section.expected(`a table, such as { "serp.value" = 1e-6 }`)
	}
	for _, leaf := range section.leaves() {
		text, _ := leaf.scalar()
		f.Tolerances = append(f.Tolerances, leaf.key[len(section.key)+1:]+"="+text)
		if _, err := diff.ParseTolerances(f.Tolerances[len(f.Tolerances)-1:]); err != nil {
			return leaf.blame(err)
		}
	}
	return nil
}

// scriptParams reads a [[stage]]'s params. Each gets the type of its value, or of a list's first element.
func scriptParams(script entry) (values param.Values, err error) {
	for _, params := range script.fields() {
		if params.name(script) != paramsKey {
			continue
		}
		if params.fields() == nil {
			return nil, params.expected("a table, such as { window = 5 }")
		}
		for _, field := range params.fields() {
			d := param.Decl{Key: param.Key(field.key[len(params.key)+1:]), List: field.elements() != nil, Kind: param.String}
			if elements := field.elements(); !d.List {
				_, d.Kind = field.scalar()
			} else if len(elements) > 0 {
				_, d.Kind = elements[0].scalar()
			}
			switch d.Kind {
			case "":
				return nil, field.expected("a number, text, true or false, or a list of one of these")
			case param.Int:
				d.Kind = param.Float
			}
			if values == nil {
				values = param.Values{}
			}
			if values[d.Key], err = field.parse(d); err != nil {
				return nil, err
			}
		}
	}
	return values, nil
}

// Where gives the file and line of a dotted key, such as "stage.0.inputs".
func (f *File) Where(key string) string { return entry{doc: f.doc, key: key}.where() }

// expected is the error for a value of the wrong shape.
func (e entry) expected(wanted string) error {
	return e.blame(fmt.Errorf("%s: expected %s, found %s", shownKey(e.key), wanted, e.shown()))
}

// shownKey leaves out the numbers of a list's elements, which the line tells better.
func shownKey(key string) string {
	numeric := func(part string) bool { return strings.Trim(part, "0123456789") == "" }
	return strings.Join(slices.DeleteFunc(strings.Split(key, "."), numeric), ".")
}

func tomlFields(typ reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for field := range typ.Fields() {
		if name := field.Tag.Get("toml"); name != "-" {
			fields[name] = field.Type
		}
	}
	if typ == reflect.TypeFor[manifest.Script]() {
		fields[paramsKey] = reflect.TypeFor[param.Values]()
	}
	return fields
}

// checkShape finds the keys that a type has no field for, and the lists and tables that stand where it has none.
func checkShape(e entry, typ reflect.Type) error {
	var wanted string
	switch kind := typ.Kind(); {
	case typ == reflect.TypeFor[param.Values]():
		return nil
	case kind == reflect.Slice && e.elements() == nil && typ.Elem().Kind() == reflect.Struct:
		wanted = "a list of tables, each headed [[" + e.key + "]]"
	case kind == reflect.Slice && e.elements() == nil:
		wanted = `a list in brackets, such as ["a", "b"]`
	case (kind == reflect.Struct || kind == reflect.Map) && e.fields() == nil:
		wanted = "a table of KEY = VALUE"
	case kind == reflect.String && reflect.TypeOf(e.value) != reflect.TypeFor[string]():
		wanted = "text in quotes"
	case kind == reflect.Int && reflect.TypeOf(e.value) != reflect.TypeFor[int64]():
		wanted = "a whole number"
	}
	if wanted != "" {
		return e.expected(wanted)
	}
	for _, child := range slices.Concat(e.elements(), e.fields()) {
		var childType reflect.Type
		switch typ.Kind() {
		case reflect.Struct:
			fields := tomlFields(typ)
			if childType = fields[child.name(e)]; childType == nil {
				return child.blame(strayKey(child, child.name(e), slices.Sorted(maps.Keys(fields))))
			}
		case reflect.Slice, reflect.Map:
			childType = typ.Elem()
		default:
			continue
		}
		if err := checkShape(child, childType); err != nil {
			return err
		}
	}
	return nil
}

// strayKey also explains the line that was added at the end of a file, and so fell into its last section.
func strayKey(e entry, name string, known []string) error {
	err := suggest.Unknown("key", name, known)
	if e.fields() != nil || slices.Contains(topKeys(), name) {
		return fmt.Errorf("%w If it is not part of this section, move it above the first [section]", err)
	}
	return err
}

// topKeys lists the top-level keys that are not sections of parameters.
func topKeys() []string {
	return append([]string{seedsKey, sweepKey, stage.Reading, toleranceKey}, slices.Sorted(maps.Keys(tomlFields(reflect.TypeFor[Sections]())))...)
}
