package pronounce

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"example.org/repro/pipeline/plaintext"
)

// MaxBytes is the size of the largest dictionary, ten times that of CMUdict.
const MaxBytes = 32 << 20

// A Dictionary is a set of forms with their spellings.
type Dictionary struct {
	entries   map[string]entry // by headword, both with and without its variant number
	spellings map[Form]string
	phonemes  positional
	biphones  positional
}

type entry struct {
	form    Form
	variant int
}

// Parse reads lines of a word and its phonemes, such as "route(2)  R AW1 T". A comment starts with ";;" or "#".
func Parse(data []byte) (*Dictionary, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB", MaxBytes>>20)
	}
	text, err := plaintext.Decode(data)
	if err != nil {
		return nil, err
	}
	d := &Dictionary{entries: map[string]entry{}, spellings: map[Form]string{}}
	number := 0
	for line := range strings.Lines(text) {
		number++
		fields := entryFields(line)
		if len(fields) == 0 {
			continue
		}
		form, err := ParseForm(fields[1:])
		if err != nil {
			return nil, fmt.Errorf("line %d (%.40q): %w; a line that is no entry must start with ;;;", number, fields[0], err)
		}
		d.add(headword(fields[0]), form)
	}
	if len(d.spellings) == 0 {
		return nil, errors.New("the dictionary has no entries")
	}
	d.phonemes, d.biphones = countPositions(d.spellings, 1), countPositions(d.spellings, 2)
	return d, nil
}

// entryFields also splits at what a spreadsheet puts between and around cells.
func entryFields(line string) []string {
	if strings.HasPrefix(strings.TrimLeft(line, " \t\""), ";;") {
		return nil
	}
	line, _, _ = strings.Cut(line, "#")
	return strings.FieldsFunc(line, func(r rune) bool {
		return unicode.IsSpace(r) || r == ',' || r == ';' || r == '|' || r == '"' || r == '\ufeff' || r == '\u200b'
	})
}

// headword gives one spelling to a word in any case, with either apostrophe.
func headword(word string) string {
	return norm.NFC.String(strings.ReplaceAll(strings.ToLower(word), "’", "'"))
}

func (d *Dictionary) add(word string, form Form) {
	variant := 0
	if open := strings.LastIndexByte(word, '('); open > 0 && strings.HasSuffix(word, ")") {
		if n, err := strconv.Atoi(word[open+1 : len(word)-1]); err == nil {
			d.entries[word] = entry{form, n}
			word, variant = word[:open], n
		}
	}
	if first, ok := d.entries[word]; !ok || variant < first.variant {
		d.entries[word] = entry{form, variant}
	}
	if first, ok := d.spellings[form]; !ok || word < first {
		d.spellings[form] = word
	}
}

// Lookup gives a word's first pronunciation, or the variant that it names as in "route(2)".
func (d *Dictionary) Lookup(word string) (Form, bool) {
	e, ok := d.entries[headword(word)]
	return e.form, ok
}

// Spelling gives the alphabetically first word with the form, if there is any.
func (d *Dictionary) Spelling(f Form) (string, bool) {
	word, ok := d.spellings[f]
	return word, ok
}
