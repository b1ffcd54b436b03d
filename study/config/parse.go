package config

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/plaintext"
)

// MaxSize is the limit for a config file.
const MaxSize = 1 << 20

// maxKeyLength also bounds how deeply tables and lists can nest.
const maxKeyLength = 300

// parseDocument builds the tree from TOML's syntax. Unlike TOML, it takes Rate and rate for one key, and so
// "train.rate" and train.rate.
func parseDocument(path string, data []byte) (*document, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("%s is larger than a config's limit of 1 MiB", path)
	}
	text, err := plaintext.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	doc := &document{path: path, text: text, entries: map[string]*entry{}}
	doc.root = &entry{doc: doc, kind: tableKind}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for table := doc.root; err == nil && parser.NextExpression(); {
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			err = table.assign(expression)
		} else {
			table, err = doc.header(expression)
		}
	}
	if fault, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		err = doc.syntaxError(int(parser.Range(fault.Highlight).Offset), fault.Message)
	}
	return doc, err
}

// header gives the table that a [header] or a [[header]] begins.
func (doc *document) header(node *unstable.Node) (*entry, error) {
	e, offset, err := doc.root.follow(node)
	switch {
	case err != nil:
		return nil, err
	case node.Kind == unstable.Table:
		return e, e.define(tableKind, offset)
	case !e.headed:
		err = e.define(listKind, offset)
	}
	e.headed = true
	element := e.child(strconv.Itoa(len(e.children)), offset)
	return element, errors.Join(err, element.define(tableKind, offset))
}

// follow gives the entry below e that a node's key leads to, and the key's offset. It makes the entries that are new.
func (e *entry) follow(node *unstable.Node) (_ *entry, offset int, _ error) {
	for parts := node.Key(); parts.Next(); {
		offset = int(parts.Node().Raw.Offset)
		for name := range strings.SplitSeq(string(parts.Node().Data), ".") {
			if e.headed {
				e = e.children[len(e.children)-1]
			}
			switch {
			case name == "":
				return nil, 0, fmt.Errorf("%s: a key is empty", e.doc.at(offset))
			case len(e.key)+len(name) > maxKeyLength:
				return nil, 0, e.doc.tooLong(offset)
			case e.kind != tableKind:
				return nil, 0, e.setTwice(offset)
			}
			e = e.child(name, offset)
		}
	}
	return e, offset, nil
}

// child finds or adds an entry. It is a table until it is defined as something else.
func (e *entry) child(name string, offset int) *entry {
	key := strings.TrimPrefix(e.key+"."+name, ".")
	child := e.doc.entries[strings.ToLower(key)]
	if child == nil {
		child = &entry{doc: e.doc, key: key, offset: offset, kind: tableKind}
		e.doc.entries[strings.ToLower(key)], e.children = child, append(e.children, child)
	}
	return child
}

func (e *entry) define(kind param.Kind, offset int) error {
	if e.defined || kind != tableKind && len(e.children) > 0 {
		return e.setTwice(offset)
	}
	e.kind, e.defined = kind, true
	return nil
}

func (e *entry) assign(node *unstable.Node) error {
	target, offset, err := e.follow(node)
	if err != nil {
		return err
	}
	return target.set(node.Value(), offset)
}

var kinds = map[unstable.Kind]param.Kind{
	unstable.String: param.String, unstable.Bool: param.Bool, unstable.Integer: param.Int, unstable.Float: param.Float,
	unstable.Array: listKind, unstable.InlineTable: tableKind,
	unstable.LocalDate: dateKind, unstable.LocalTime: dateKind, unstable.LocalDateTime: dateKind, unstable.DateTime: dateKind,
}

func (e *entry) set(node *unstable.Node, offset int) error {
	if len(e.key) > maxKeyLength {
		return e.doc.tooLong(offset)
	}
	err := e.define(kinds[node.Kind], offset)
	for children := node.Children(); err == nil && children.Next(); {
		if child := children.Node(); e.kind == tableKind {
			err = e.assign(child)
		} else {
			at := max(offset, int(child.Raw.Offset)) // a list has no offset of its own
			err = e.child(strconv.Itoa(len(e.children)), at).set(child, at)
		}
	}
	e.text = string(node.Data)
	switch {
	case err != nil:
	case e.kind == param.Float: // it stays as it was written, which tells 15.000 from 15.0
		e.text = strings.ReplaceAll(e.text, "_", "")
	case e.kind == param.Int:
		n, err := strconv.ParseInt(e.text, 0, 64)
		if err != nil {
			return e.doc.syntaxError(offset, "the number is too large")
		}
		e.text = strconv.FormatInt(n, 10)
	}
	return err
}

func (e *entry) setTwice(offset int) error {
	return fmt.Errorf("%s: %s is set twice; the first is at %s", e.doc.at(offset), strings.ToLower(shownKey(e.key)), e.where())
}

func (doc *document) tooLong(offset int) error {
	return fmt.Errorf("%s: a key is longer than the limit of %d characters", doc.at(offset), maxKeyLength)
}

func (doc *document) syntaxError(offset int, message string) error {
	line, _, _ := strings.Cut(doc.text[strings.LastIndexByte(doc.text[:offset], '\n')+1:], "\n")
	line = strings.TrimSpace(line)
	return fmt.Errorf("%s: %s, in `%.80s`%s", doc.at(offset), message, line, remedy(line))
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
