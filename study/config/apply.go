package config

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/suggest"
)

// Apply adds a config's seeds, parameters, sweep and readings.
func (b *Builder) Apply(f *File) error {
	if f.doc == nil {
		return nil
	}
	root, sections := f.doc.root, tomlFields(reflect.TypeFor[Sections]())
	seen := map[param.Key]bool{}
	for _, field := range root.fields() {
		var err error
		switch name := field.name(root); {
		case sections[name] != nil, name == toleranceKey:
		case name == seedsKey:
			err = b.applySeeds(field)
		case name == sweepKey:
			err = b.applySweep(field)
		case name == readingKey:
			err = b.applyReadings(field)
		default:
			err = b.applyParams(field, seen)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *Builder) applyParams(section entry, seen map[param.Key]bool) error {
	root := section.doc.root
	for _, leaf := range section.leaves() {
		name := leaf.name(root)
		d, known := b.decls[param.Key(name)]
		if !known {
			return leaf.blame(b.unknownKey(name))
		}
		if seen[d.Key] {
			return leaf.blame(fmt.Errorf("%s is set twice", d.Key))
		}
		value, err := leaf.parse(d)
		if err != nil {
			return err
		}
		b.values[d.Key], b.origins[d.Key], seen[d.Key] = value, leaf.where(), true
	}
	return nil
}

func (b *Builder) unknownKey(name string) error {
	others := slices.AppendSeq([]string{seedsKey, sweepKey, readingKey, toleranceKey}, maps.Keys(tomlFields(reflect.TypeFor[Sections]())))
	if last := name[strings.LastIndexByte(name, '.')+1:]; last == seedsKey || last == "remote" {
		return fmt.Errorf("unknown key %q; %s belongs at the top of the file, before any [section]", name, last)
	}
	if first, rest, _ := strings.Cut(name, "."); rest != "" {
		for i, other := range others { // so that [sweeps] finds [sweep]
			if other != first {
				others[i] = other + "." + rest
			}
		}
		others = slices.DeleteFunc(others, func(other string) bool { return other[0] != name[0] })
	}
	for key := range b.decls {
		others = append(others, string(key))
	}
	slices.Sort(others)
	return suggest.Unknown("key", name, others)
}

// parse checks a TOML value against a parameter's declaration, its type included.
func (e entry) parse(d param.Decl) (param.Value, error) {
	if !d.List {
		return e.parseElement(d)
	}
	if e.elements() == nil {
		return "", e.mismatch(d)
	}
	var values []param.Value
	for _, element := range e.elements() {
		value, err := element.parseElement(d)
		if err != nil {
			return "", err
		}
		values = append(values, value)
	}
	return param.List(values), nil
}

func (e entry) parseElement(d param.Decl) (param.Value, error) {
	text, kind := e.scalar()
	numeric := func(k param.Kind) bool { return k == param.Int || k == param.Float }
	switch {
	case kind == param.String && d.Kind == param.File:
		text = e.doc.locate(text)
	case kind == param.String && d.Auto && strings.EqualFold(text, param.Auto.String()):
	case kind != d.Kind && (!numeric(kind) || !numeric(d.Kind)):
		return "", e.mismatch(d)
	}
	d.List = false
	value, err := parse(d, text)
	return value, e.blame(err)
}

func (e entry) mismatch(d param.Decl) error {
	return e.blame(fmt.Errorf("%s: %w", d.Key, d.Mismatch(e.shown())))
}

func (b *Builder) applySeeds(e entry) (err error) {
	elements := e.elements()
	if elements == nil {
		elements = []entry{e}
	}
	words := make([]string, len(elements))
	for i, element := range elements {
		words[i], _ = element.scalar()
	}
	b.seeds, err = ParseSeeds(strings.Join(words, ","))
	return e.blame(err)
}

func (b *Builder) applySweep(section entry) error {
	for _, leaf := range section.leaves() {
		d, err := b.decl(leaf.name(section))
		if err != nil {
			return leaf.blame(err)
		}
		var values []param.Value
		switch text, kind := leaf.scalar(); {
		case kind == param.String && isSpan(d, text):
			if values, err = span(d, text); err != nil {
				return leaf.blame(err)
			}
		case len(leaf.elements()) == 0:
			return leaf.blame(fmt.Errorf(`%s: expected a list of values or "FROM:TO:N", found %s`, d.Key, leaf.shown()))
		}
		for _, element := range leaf.elements() {
			value, err := element.parse(d)
			if err != nil {
				return err
			}
			values = append(values, value)
		}
		b.addAxis(d.Key, values)
	}
	return nil
}

// applyReadings replaces the points by the defaults and one for each [[reading]].
func (b *Builder) applyReadings(list entry) error {
	if list.elements() == nil {
		return list.blame(errors.New("each reading is headed [[reading]]"))
	}
	named := func(name string) manifest.Point {
		return manifest.Point{Labels: []stage.Label{{Name: readingKey, Value: name}}, Params: param.Values{}}
	}
	b.points = []manifest.Point{named("default")}
	for _, reading := range list.elements() {
		point := named("")
		for _, leaf := range reading.leaves() {
			if leaf.name(reading) == "name" {
				point.Labels[0].Value, _ = leaf.scalar()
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
		b.points = append(b.points, point)
	}
	return list.blame(checkLabels(b.points))
}
