package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/suggest"
)

// Apply adds a config's seeds, parameters, sweep and readings. With a sweep, its readings are left to Readings.
func (b *Builder) Apply(f *File) error {
	if f.doc == nil {
		return nil
	}
	root, sections := f.doc.root, tomlFields(reflect.ValueOf(f.Sections))
	for _, field := range root.children {
		var err error
		switch name := field.name(root); {
		case sections[name].IsValid(), name == toleranceKey:
		case name == seedsKey:
			err = b.applySeeds(field)
		case name == sweepKey:
			err = b.applySweep(field)
		case name == stage.Reading:
			err = b.applyReadings(field)
		case field.kind == listKind && slices.Contains(b.sections(), name):
			err = b.applyTables(field)
		default:
			err = b.applyParams(field)
		}
		if err != nil {
			return err
		}
	}
	if len(b.axes) > 0 {
		b.points, b.spare = nil, b.points
	}
	return nil
}

func (b *Builder) applyParams(section *entry) error {
	leaves := section.leaves()
	if leaves == nil {
		leaves = []*entry{section}
	}
	for _, leaf := range leaves {
		name := leaf.name(section.doc.root)
		d, known := b.decls[param.Key(name)]
		switch {
		case !known && leaf.kind == tableKind && slices.Contains(b.sections(), name):
			continue
		case !known:
			return leaf.blame(b.unknownKey(name, leaf.kind == tableKind))
		}
		value, err := leaf.parse(d)
		if err != nil {
			return err
		}
		b.values[d.Key], b.origins[d.Key] = value, leaf.where()
	}
	return nil
}

// applyTables reads a list of tables, such as [[contrast]], into the lists of texts that are named after their keys.
func (b *Builder) applyTables(list *entry) error {
	section, columns := list.name(list.doc.root), map[param.Key][]param.Value{}
	for i, table := range list.children {
		if table.leaves() == nil {
			return table.expected("a table of KEY = VALUE")
		}
		for _, leaf := range table.leaves() {
			name := section + "." + leaf.name(table)
			d, known := b.decls[param.Key(name)]
			switch {
			case !known:
				return leaf.blame(b.unknownKey(name, false))
			case !d.List || d.Kind != param.String:
				return list.expected("a table headed [" + section + "]")
			case !leaf.isScalar():
				return leaf.expected("text in quotes")
			case columns[d.Key] == nil:
				columns[d.Key] = slices.Repeat([]param.Value{param.Text("")}, len(list.children))
			}
			columns[d.Key][i] = param.Text(leaf.text)
			b.values[d.Key], b.origins[d.Key] = param.List(columns[d.Key]), list.where()
		}
	}
	return nil
}

// sections lists the first parts of the parameters' keys.
func (b *Builder) sections() []string {
	var names []string
	for _, key := range b.values.Keys() {
		name, _, _ := strings.Cut(string(key), ".")
		names = append(names, name)
	}
	return slices.Compact(names)
}

func (b *Builder) unknownKey(name string, emptySection bool) error {
	candidates := topKeys()
	first, rest, _ := strings.Cut(name, ".")
	_, misplaced := b.decls[param.Key(rest)]
	nearest := suggest.Nearest(first, append(b.sections(), candidates...))
	switch {
	case emptySection && rest == "", rest != "" && slices.Contains(candidates, nearest):
		return fmt.Errorf("unknown section %q; did you mean %q?", first, nearest)
	case misplaced || slices.Contains(candidates, rest):
		return fmt.Errorf("unknown key %q; %s belongs at the top of the file, before any [section]", name, rest)
	}
	for _, key := range b.values.Keys() {
		candidates = append(candidates, string(key))
	}
	return suggest.Unknown("key", name, candidates)
}

// parse checks a TOML value against a parameter's declaration, its type included.
func (e *entry) parse(d param.Decl) (param.Value, error) {
	if !d.List {
		return e.parseElement(d)
	}
	if e.kind != listKind {
		return "", e.mismatch(d)
	}
	var values []param.Value
	for _, element := range e.children {
		value, err := element.parseElement(d)
		if err != nil {
			return "", err
		}
		values = append(values, value)
	}
	return param.List(values), nil
}

func (e *entry) parseElement(d param.Decl) (param.Value, error) {
	text, kind := e.text, e.kind
	numeric := func(k param.Kind) bool { return k == param.Int || k == param.Float }
	switch {
	case kind == param.String && d.Kind == param.File && strings.ContainsFunc(text, unicode.IsControl):
		return "", e.blame(fmt.Errorf(`%s: in double quotes, \ starts an escape; write a path with / between its folders`, d.Key))
	case kind == param.String && d.Kind == param.File:
		text = e.doc.locate(text)
	case kind == param.String && d.Auto && strings.EqualFold(text, param.Auto.String()):
	case kind != d.Kind && (!numeric(kind) || !numeric(d.Kind)):
		return "", e.mismatch(d)
	}
	d.List = false
	value, err := parseExactly(d, text)
	return value, e.blame(err)
}

func (e *entry) mismatch(d param.Decl) error {
	return e.blame(fmt.Errorf("%s: %w", d.Key, d.Mismatch(e.shown())))
}

func (b *Builder) applySeeds(e *entry) (err error) {
	elements := e.children
	if e.kind != listKind {
		elements = []*entry{e}
	}
	words := make([]string, len(elements))
	for i, element := range elements {
		words[i] = element.String()
	}
	b.seeds, err = ParseSeeds(strings.Join(words, ","))
	return e.blame(err)
}

func (b *Builder) applySweep(section *entry) error {
	if section.kind != tableKind {
		return section.expected("a table headed [sweep]")
	}
	for _, leaf := range section.leaves() {
		d, err := b.decl(leaf.name(section))
		if err != nil {
			return leaf.blame(err)
		}
		var values []param.Value
		switch {
		case leaf.kind == param.String && isSpan(d, leaf.text):
			if values, err = span(d, leaf.text); err != nil {
				return leaf.blame(err)
			}
		case leaf.kind != listKind || len(leaf.children) == 0:
			return leaf.blame(fmt.Errorf(`%s: expected a list of values or "FROM:TO:N", found %s`, d.Key, leaf.shown()))
		}
		for _, element := range leaf.children {
			value, err := element.parse(d)
			if err != nil {
				return err
			}
			values = append(values, value)
		}
		b.origins[d.Key] = leaf.where()
		b.addAxis(d.Key, values)
	}
	return nil
}

// applyReadings replaces the points by the defaults and one for each [[reading]].
func (b *Builder) applyReadings(list *entry) error {
	if list.kind != listKind {
		return list.expected("a list of tables, each headed [[reading]]")
	}
	b.points = []manifest.Point{readingNamed(defaultReading)}
	taken := map[string]bool{defaultReading: true}
	for _, reading := range list.children {
		point := readingNamed("")
		for _, leaf := range reading.leaves() {
			if leaf.name(reading) == "name" {
				if !leaf.isScalar() {
					return leaf.expected("text in quotes")
				}
				point.Labels[0].Value = leaf.text
				continue
			}
			d, err := b.decl(leaf.name(reading))
			if err != nil {
				return leaf.blame(err)
			}
			if point.Params[d.Key], err = leaf.parse(d); err != nil {
				return err
			}
		}
		if point.Labels[0].Value == "" || len(point.Params) == 0 {
			return reading.blame(errors.New("a reading needs a name and at least one parameter"))
		}
		if taken[point.Labels[0].Value] {
			return reading.blame(fmt.Errorf("there is already a reading named %q", point.Labels[0].Value))
		}
		taken[point.Labels[0].Value], b.points = true, append(b.points, point)
	}
	return nil
}
