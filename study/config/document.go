package config

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.org/repro/pipeline/home"
	"example.org/repro/pipeline/param"
)

// document is a TOML file as a tree that knows the place of each key.
type document struct {
	path string
	text string
	root *entry
	// entries is by key in lower case.
	entries map[string]*entry
}

// The kinds of value that no parameter has, as messages name them.
const (
	listKind  param.Kind = "a list"
	tableKind param.Kind = "a table"
	dateKind  param.Kind = "a date"
)

// entry is a TOML value.
type entry struct {
	doc *document
	// key is dotted, with a list's elements numbered from 0. offset is where it is first mentioned.
	key    string
	offset int
	kind   param.Kind
	// text is a scalar as a command line would spell it. children are in the order of the file.
	text     string
	children []*entry
	// defined is false for a table that only longer keys imply. headed marks a list of [[tables]].
	defined, headed bool
}

// at is "repro.toml:12".
func (doc *document) at(offset int) string {
	return doc.path + ":" + strconv.Itoa(1+strings.Count(doc.text[:offset], "\n"))
}

func (e *entry) where() string { return e.doc.at(e.offset) }

func (e *entry) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", e.where(), err)
}

// spelling is the key below an enclosing entry, and name is that in lower case.
func (e *entry) spelling(within *entry) string {
	return strings.TrimPrefix(e.key[len(within.key):], ".")
}
func (e *entry) name(within *entry) string { return strings.ToLower(e.spelling(within)) }

// leaves lists the values below a table, however its keys are nested. An empty table within it is a value.
func (e *entry) leaves() []*entry {
	if e.kind != tableKind {
		return nil
	}
	var leaves []*entry
	for _, field := range e.children {
		if below := field.leaves(); below != nil {
			leaves = append(leaves, below...)
		} else {
			leaves = append(leaves, field)
		}
	}
	slices.SortFunc(leaves, func(a, b *entry) int { return a.offset - b.offset })
	return leaves
}

func (e *entry) isScalar() bool {
	return e.kind != listKind && e.kind != tableKind && e.kind != dateKind
}

// String is a scalar's text, and else the kind of value.
func (e *entry) String() string {
	if e.isScalar() {
		return e.text
	}
	return string(e.kind)
}

// shown is a value as a message quotes it.
func (e *entry) shown() string {
	if e.kind == param.String {
		return "the text " + strconv.Quote(e.text)
	}
	return e.String()
}

// locate makes a path in the file relative to the working folder. One that was written on Windows works anywhere.
func (doc *document) locate(path string) string {
	path = home.Expand(strings.ReplaceAll(path, `\`, "/"))
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(doc.path), path)
}
