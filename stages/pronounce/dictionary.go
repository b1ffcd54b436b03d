package pronounce

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"example.org/repro/stages/sheet"
)

// A Dictionary is a set of forms with their spellings.
type Dictionary struct {
	Inventory
	entries   map[string][]entry // by headword, in the order of the variants
	spellings map[Form]string
	phonemes  positional
	biphones  positional
	weights   map[Form]int64 // nil without frequencies
	mean      float64        // of the weights
}

type entry struct {
	form    Form
	variant int // as the dictionary numbers it, or 0
}

// Parse reads a table, or lines of a word and its phonemes such as "route(2)  R AW1 T". Messages name the format's
// parameters as dictionary.columns and so on.
func Parse(data []byte, format sheet.Format) (*Dictionary, error) {
	lines, notation, err := readLines(data, format)
	if err != nil {
		return nil, err
	}
	var faults sheet.Faults
	d := &Dictionary{entries: make(map[string][]entry, len(lines)), spellings: make(map[Form]string, len(lines))}
	if d.Inventory, err = inventoryOf(lines, notation, &faults); err != nil {
		return nil, err
	}
	for _, l := range lines {
		switch form, err := d.ParseForm(l.phonemes); {
		case err != nil:
			faults.Add(l.number, fmt.Sprintf("the other entries have %v; %s", d.Inventory, notAnEntry), "%.40q: %v", l.word, err)
		case l.word == "":
			faults.Add(l.number, "", "the word is missing")
		default:
			d.add(l.word, form)
		}
	}
	if err := faults.Err(); err != nil {
		return nil, err
	}
	if len(d.spellings) == 0 {
		return nil, errors.New("the dictionary has no entries")
	}
	d.count()
	return d, nil
}

// headword gives one spelling to a word in any case, with either apostrophe.
func headword(word string) string {
	return norm.NFC.String(strings.ReplaceAll(strings.ToLower(word), "’", "'"))
}

// cutVariant splits "route(2)". The number is 0 if there is none.
func cutVariant(name string) (word string, variant int) {
	if open := strings.LastIndexByte(name, '('); open > 0 && strings.HasSuffix(name, ")") {
		if n, err := strconv.Atoi(name[open+1 : len(name)-1]); err == nil {
			return headword(name[:open]), n
		}
	}
	return headword(name), 0
}

func (d *Dictionary) add(name string, form Form) {
	word, variant := cutVariant(name)
	if entries, next := d.entries[word], (entry{form, variant}); !slices.Contains(entries, next) {
		entries = append(entries, next)
		slices.SortStableFunc(entries, func(a, b entry) int { return a.variant - b.variant })
		d.entries[word] = entries
	}
	if first, ok := d.spellings[form]; !ok || word < first {
		d.spellings[form] = word
	}
}

// number is the dictionary's own for a variant: CMUdict 0.7b gives the second pronunciation 1, and later versions give
// it 2. Variants without numbers count from 1.
func number(entries []entry, i int) int {
	if entries[len(entries)-1].variant == 0 {
		return i + 1
	}
	return entries[i].variant
}

// Lookup gives a word's first pronunciation, or the variant that it names as in "route(2)".
func (d *Dictionary) Lookup(name string) (Form, bool) {
	word, variant := cutVariant(name)
	for i, e := range d.entries[word] {
		if variant == 0 || variant == number(d.entries[word], i) {
			return e.form, true
		}
	}
	return "", false
}

// Variants lists how each pronunciation of a word is named, whichever the name asks for.
func (d *Dictionary) Variants(name string) []string {
	var variants []string
	word, _ := cutVariant(name)
	for i, e := range d.entries[word] {
		label := word
		if i > 0 {
			label += fmt.Sprintf("(%d)", number(d.entries[word], i))
		}
		variants = append(variants, label+" for "+d.Spell(e.form))
	}
	return variants
}

// Spelling gives the alphabetically first word with the form, if there is any.
func (d *Dictionary) Spelling(f Form) (string, bool) {
	word, ok := d.spellings[f]
	return word, ok
}
