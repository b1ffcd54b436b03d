package config

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"example.org/repro/pipeline/param"
	"example.org/repro/results/sheet"
)

// document is a TOML file that knows the line of each key.
type document struct {
	path  string
	text  []byte
	root  entry
	lines map[string]int // by dotted key, in which an array's tables are numbered from 0
}

// entry is a TOML value with the dotted key that leads to it.
type entry struct {
	doc   *document
	key   string
	value any // as go-toml decodes it; only this file looks inside
}

func parseDocument(path string, data []byte) (*document, error) {
	text, err := sheet.Text(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	doc := &document{path: path, text: []byte(text), lines: map[string]int{}}
	tree := map[string]any{}
	if err := decode(doc, &tree); err != nil {
		return nil, err
	}
	doc.root = entry{doc, "", tree}
	doc.indexLines()
	return doc, nil
}

func decode[T any](doc *document, into *T) error {
	err := toml.Unmarshal(doc.text, into)
	located, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return err
	}
	line, _ := located.Position()
	source := strings.Split(string(doc.text), "\n")
	return fmt.Errorf("%s:%d: %s, in %.80q", doc.path, line, strings.TrimPrefix(located.Error(), "toml: "),
		strings.TrimSpace(source[min(line, len(source))-1]))
}

func join(prefix, name string) string {
	if prefix == "" {
		return name
	}
	return prefix + "." + name
}

func (doc *document) indexLines() {
	var parser unstable.Parser
	parser.Reset(doc.text)
	table, line, offset := "", 1, 0
	counts := map[string]int{} // of the tables in each array
	for parser.NextExpression() {
		expression, key := parser.Expression(), ""
		if expression.Kind == unstable.KeyValue {
			key = table
		}
		for parts := expression.Key(); parts.Next(); {
			start := int(parts.Node().Raw.Offset)
			line, offset = line+strings.Count(string(doc.text[offset:start]), "\n"), start
			key = join(key, strings.ToLower(string(parts.Node().Data)))
			if expression.Kind == unstable.ArrayTable && parts.IsLast() {
				counts[key]++
			}
			if n := counts[key]; n > 0 {
				key = join(key, strconv.Itoa(n-1))
			}
			if doc.lines[key] == 0 {
				doc.lines[key] = line
			}
		}
		if expression.Kind != unstable.KeyValue {
			table = key
		}
	}
}

// where is "repro.toml:12". A key within an inline table has that table's line.
func (e entry) where() string {
	for key := strings.ToLower(e.key); key != ""; key = key[:max(strings.LastIndexByte(key, '.'), 0)] {
		if line := e.doc.lines[key]; line > 0 {
			return e.doc.path + ":" + strconv.Itoa(line)
		}
	}
	return e.doc.path
}

func (e entry) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", e.where(), err)
}

// name is the key below an enclosing entry, in lower case.
func (e entry) name(within entry) string {
	return strings.ToLower(strings.TrimPrefix(strings.TrimPrefix(e.key, within.key), "."))
}

// fields lists a table's entries in the order of the file, and is nil for any other value.
func (e entry) fields() []entry {
	table, isTable := e.value.(map[string]any)
	if !isTable {
		return nil
	}
	entries := []entry{}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		entries = append(entries, entry{e.doc, join(e.key, name), table[name]})
	}
	slices.SortStableFunc(entries, func(a, b entry) int {
		return e.doc.lines[strings.ToLower(a.key)] - e.doc.lines[strings.ToLower(b.key)]
	})
	return entries
}

// take removes an entry from a table.
func (e entry) take(name string) (entry, bool) {
	table, _ := e.value.(map[string]any)
	value, found := table[name]
	delete(table, name)
	return entry{e.doc, join(e.key, name), value}, found
}

// leaves lists the values below a table, however its keys are nested or quoted.
func (e entry) leaves() []entry {
	fields := e.fields()
	if fields == nil {
		return []entry{e}
	}
	var leaves []entry
	for _, field := range fields {
		leaves = append(leaves, field.leaves()...)
	}
	return leaves
}

// elements lists an array's values, and is nil for any other value.
func (e entry) elements() []entry {
	array, isArray := e.value.([]any)
	if !isArray {
		return nil
	}
	entries := make([]entry, len(array))
	for i, value := range array {
		entries[i] = entry{e.doc, join(e.key, strconv.Itoa(i)), value}
	}
	return entries
}

// scalar spells a value as a command line would, with its kind. Arrays, tables and dates have no kind.
func (e entry) scalar() (string, param.Kind) {
	switch value := e.value.(type) {
	case string:
		return value, param.String
	case bool:
		return strconv.FormatBool(value), param.Bool
	case int64:
		return strconv.FormatInt(value, 10), param.Int
	case float64:
		return strconv.FormatFloat(value, 'g', -1, 64), param.Float
	case []any:
		return "a list", ""
	case map[string]any:
		return "a table", ""
	}
	return "a date", ""
}

// shown is a value as a message quotes it.
func (e entry) shown() string {
	text, kind := e.scalar()
	if kind == param.String {
		return "the text " + strconv.Quote(text)
	}
	return text
}

// locate makes a path in the file relative to the working folder.
func (doc *document) locate(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(doc.path), path)
}
