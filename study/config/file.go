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
	"example.org/repro/pipeline/suggest"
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
	readingKey   = "reading"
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
	sections := tomlFields(reflect.TypeFor[Sections]())
	var scriptParams []param.Values
	for _, field := range doc.root.fields() {
		name := field.name(doc.root)
		if name == "stage" {
			if scriptParams, err = takeScriptParams(field); err != nil {
				return nil, err
			}
		}
		if typ, known := sections[name]; known {
			if err := checkShape(field, typ); err != nil {
				return nil, err
			}
		}
		if name == toleranceKey {
			for _, leaf := range field.leaves() {
				text, _ := leaf.scalar()
				f.Tolerances = append(f.Tolerances, strings.TrimPrefix(leaf.key, field.key+".")+"="+text)
			}
		}
	}
	if err := decode(doc, &f.Sections); err != nil {
		return nil, err
	}
	if !strings.Contains(f.Remote, "://") {
		f.Remote = doc.locate(f.Remote)
	}
	for i := range f.Stages {
		f.Stages[i].Dir, f.Stages[i].Params = filepath.ToSlash(filepath.Dir(path)), scriptParams[i]
	}
	return f, nil
}

// takeScriptParams reads each [[stage]]'s params, whose types are the user's choice, and removes them from the tree.
func takeScriptParams(stages entry) ([]param.Values, error) {
	all := make([]param.Values, len(stages.elements()))
	for i, script := range stages.elements() {
		params, given := script.take("params")
		if !given {
			continue
		}
		if params.fields() == nil {
			return nil, params.blame(fmt.Errorf("params: expected a table, found %s", params.shown()))
		}
		all[i] = param.Values{}
		for _, field := range params.fields() {
			d, sample := param.Decl{Key: param.Key(field.key[len(params.key)+1:]), List: field.elements() != nil}, field
			if len(field.elements()) > 0 {
				sample = field.elements()[0]
			}
			if _, d.Kind = sample.scalar(); d.Kind == param.Int {
				d.Kind = param.Float
			} else if d.Kind == "" {
				d.Kind = param.String
			}
			var err error
			if all[i][d.Key], err = field.parse(d); err != nil {
				return nil, err
			}
		}
	}
	return all, nil
}

// Where gives the file and line of a dotted key, such as "stage.0.inputs".
func (f *File) Where(key string) string { return entry{doc: f.doc, key: key}.where() }

func tomlFields(typ reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for field := range typ.Fields() {
		if name := field.Tag.Get("toml"); name != "-" {
			fields[name] = field.Type
		}
	}
	return fields
}

// checkShape finds the keys that a type has no field for, and the lists and tables that stand where it has none.
func checkShape(e entry, typ reflect.Type) error {
	var wanted string
	switch kind := typ.Kind(); {
	case kind == reflect.Slice && e.elements() == nil && typ.Elem().Kind() == reflect.Struct:
		wanted = "a list of tables, each headed [[" + e.key + "]]"
	case kind == reflect.Slice && e.elements() == nil:
		wanted = "a list in brackets"
	case (kind == reflect.Struct || kind == reflect.Map) && e.fields() == nil:
		wanted = "a table"
	case kind == reflect.String && reflect.TypeOf(e.value) != reflect.TypeFor[string]():
		wanted = "text in quotes"
	case kind == reflect.Int && reflect.TypeOf(e.value) != reflect.TypeFor[int64]():
		wanted = "a whole number"
	}
	if wanted != "" {
		return e.blame(fmt.Errorf("%s: expected %s, found %s", e.key, wanted, e.shown()))
	}
	for _, child := range slices.Concat(e.elements(), e.fields()) {
		var childType reflect.Type
		switch typ.Kind() {
		case reflect.Struct:
			fields := tomlFields(typ)
			if childType = fields[child.name(e)]; childType == nil {
				return child.blame(suggest.Unknown("key", child.name(e), slices.Sorted(maps.Keys(fields))))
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
