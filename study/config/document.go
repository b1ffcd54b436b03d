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

	"example.org/repro/pipeline/home"
	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/plaintext"
)

// MaxSize is the limit for a config file.
const MaxSize = 1 << 20

// document is a TOML file that knows the place of each key.
type document struct {
	path string
	text string
	root entry
	// places is by dotted key in lower case, in which an array's elements are numbered from 0.
	places map[string]place
}

// entry is a TOML value with the dotted key that leads to it.
type entry struct {
	doc   *document
	key   string
	value any // as go-toml decodes it; only this file looks inside
}

func parseDocument(path string, data []byte) (*document, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("%s is larger than a config's limit of 1 MiB", path)
	}
	text, err := plaintext.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	doc := &document{path: path, text: text}
	if err := doc.index(); err != nil {
		return nil, err
	}
	tree := map[string]any{}
	if err := decode(doc, &tree); err != nil {
		return nil, err
	}
	doc.root = entry{doc, "", tree}
	return doc, nil
}

func decode[T any](doc *document, into *T) error {
	err := toml.Unmarshal([]byte(doc.text), into)
	if err == nil {
		return nil
	}
	located, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %w", doc.path, err)
	}
	line, _ := located.Position()
	lines := strings.Split(doc.text, "\n")
	source := strings.TrimSpace(lines[min(line, len(lines))-1])
	return fmt.Errorf("%s:%d: %s, in `%.80s`%s", doc.path, line, strings.TrimPrefix(located.Error(), "toml: "), source, remedy(source))
}

// remedy names the likely slip in a line that is not TOML.
func remedy(line string) string {
	line, _, _ = strings.Cut(line, "#")
	_, value, _ := strings.Cut(line, "=")
	value = strings.TrimSpace(value)
	switch {
	case strings.ContainsAny(line, "“”„‘’"):
		return `; use straight quotes (")`
	case strings.Contains(line, "\u00a0"):
		return "; it has a no-break space"
	case strings.Contains(value, `\`):
		return "; write a path with / between its folders"
	case value == "" || strings.ContainsAny(value[:1], `"'[{`) || toml.Unmarshal([]byte(line), &struct{}{}) == nil:
		return ""
	case strings.Trim(value, "0123456789,.") == "":
		return "; write numbers as in 0.5 or 15000, and lists in brackets"
	}
	return "; text goes in quotes, and true and false are in lower case"
}

func join(prefix, name string) string {
	if prefix == "" {
		return name
	}
	return prefix + "." + name
}

// where is "repro.toml:12". A key that the file lacks has the line of the nearest one above it.
func (e entry) where() string {
	for key := strings.ToLower(e.key); key != ""; key = key[:max(strings.LastIndexByte(key, '.'), 0)] {
		if at, found := e.doc.places[key]; found {
			return e.doc.at(at.offset)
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
	return inFileOrder(entries)
}

func inFileOrder(entries []entry) []entry {
	slices.SortStableFunc(entries, func(a, b entry) int { return a.place().offset - b.place().offset })
	return entries
}

func (e entry) place() place { return e.doc.places[strings.ToLower(e.key)] }

// leaves lists the values below a table, however its keys are nested or quoted. An empty table within it is a value.
func (e entry) leaves() []entry {
	var leaves []entry
	for _, field := range e.fields() {
		if below := field.leaves(); below != nil {
			leaves = append(leaves, below...)
		} else {
			leaves = append(leaves, field)
		}
	}
	return inFileOrder(leaves)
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
		if written := e.place().number; written != "" {
			return written, param.Float
		}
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

// locate makes a path in the file relative to the working folder. One that was written on Windows works anywhere.
func (doc *document) locate(path string) string {
	if path = home.Expand(strings.ReplaceAll(path, `\`, "/")); path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(doc.path), path)
}
