package config

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// maxKeyLength also bounds how deeply tables and lists can nest.
const maxKeyLength = 300

// place is where a key is first mentioned.
type place struct {
	offset int
	// number is a float as it was written, which tells 15.000 from 15.0.
	number string
}

// at is "repro.toml:12".
func (doc *document) at(offset int) string {
	return doc.path + ":" + strconv.Itoa(1+strings.Count(doc.text[:offset], "\n"))
}

// indexer notes the places of keys. It refuses those that TOML tells apart and a config does not: Rate and rate, or
// "train.rate" and train.rate.
type indexer struct {
	*document
	assigned map[string]int    // offsets, by key
	tables   map[string]int    // how many each array has
	spelling map[string]string // of each array of tables
}

// index leaves faults of syntax to the decoder.
func (doc *document) index() error {
	doc.places = map[string]place{}
	x := indexer{doc, map[string]int{}, map[string]int{}, map[string]string{}}
	var parser unstable.Parser
	parser.Reset([]byte(doc.text))
	for table := ""; parser.NextExpression(); {
		var err error
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			err = x.assignment(table, expression)
		} else {
			table, _, err = x.key("", expression)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// key notes each part of a header's or an assignment's key.
func (x indexer) key(key string, node *unstable.Node) (_ string, offset int, err error) {
	for parts := node.Key(); parts.Next() && err == nil; {
		name := string(parts.Node().Data)
		key, offset = join(key, strings.ToLower(name)), int(parts.Node().Raw.Offset)
		if err = x.note(key, offset); name == "" {
			err = fmt.Errorf("%s: a key is empty", x.at(offset))
		}
		if err == nil && node.Kind == unstable.ArrayTable && parts.IsLast() {
			if x.tables[key]++; x.tables[key] == 1 || x.spelling[key] != name {
				x.spelling[key], err = name, x.assign(key, offset)
			}
		}
		if n := x.tables[key]; n > 0 && err == nil {
			key = join(key, strconv.Itoa(n-1))
			err = x.note(key, offset)
		}
	}
	return key, offset, err
}

func (x indexer) assignment(table string, node *unstable.Node) error {
	key, offset, err := x.key(table, node)
	if err == nil {
		err = x.assign(key, offset)
	}
	if err != nil {
		return err
	}
	return x.value(key, offset, node.Value())
}

func (x indexer) value(key string, offset int, node *unstable.Node) error {
	offset = max(offset, int(node.Raw.Offset)) // not every kind of value has one
	err := x.note(key, offset)
	if node.Kind == unstable.Float {
		x.places[key] = place{x.places[key].offset, strings.ReplaceAll(string(node.Data), "_", "")}
	}
	for i, children := 0, node.Children(); err == nil && children.Next(); i++ {
		if node.Kind == unstable.InlineTable {
			err = x.assignment(key, children.Node())
		} else {
			err = x.value(join(key, strconv.Itoa(i)), offset, children.Node())
		}
	}
	return err
}

func (x indexer) note(key string, offset int) error {
	if len(key) > maxKeyLength {
		return fmt.Errorf("%s: a key is longer than the limit of %d characters", x.at(offset), maxKeyLength)
	}
	if _, known := x.places[key]; !known {
		x.places[key] = place{offset: offset}
	}
	return nil
}

func (x indexer) assign(key string, offset int) error {
	if first, known := x.assigned[key]; known {
		return fmt.Errorf("%s: %s is set twice; the first is at %s", x.at(offset), shownKey(key), x.at(first))
	}
	x.assigned[key] = offset
	return nil
}
