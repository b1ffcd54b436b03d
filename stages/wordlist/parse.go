package wordlist

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.org/repro/stages/wordlist/item"
	"example.org/repro/stages/sheet"
)

// List is a user's word list.
type List struct {
	Entries      []Entry
	HasFrequency bool
	Features     []string // all that are named, sorted; empty if meanings are to be drawn
}

// Entry is one of its items.
type Entry struct {
	Line      int
	Item      string
	Type      item.Type
	Frequency float64  // of a word or acronym, if the list has frequencies
	Features  []string // of a word or acronym, if the list has features
}

var columns = sheet.Columns{Required: []string{"item"}, Optional: []string{"type", "frequency", "features"}}

const maxFrequency = 1e15

// parse reads a list. Its items may have the extra characters besides letters.
func parse(data []byte, extra []rune) (List, error) {
	s, err := sheet.Read(data, columns)
	if err != nil {
		return List{}, err
	}
	if len(s.Rows) > MaxItems {
		return List{}, fmt.Errorf("%d items are more than the limit of %d", len(s.Rows), MaxItems)
	}
	var list List
	lines := map[string]int{}
	for _, row := range s.Rows {
		e, err := parseEntry(row, s.Has("type"), extra)
		if err != nil {
			return list, fmt.Errorf("line %d: %w", row.Line, err)
		}
		if first, twice := lines[e.Item]; twice {
			return list, fmt.Errorf("line %d: %q is already on line %d; remove one (case is ignored)", e.Line, e.Item, first)
		}
		lines[e.Item] = e.Line
		list.Entries = append(list.Entries, e)
	}
	if !slices.ContainsFunc(list.Entries, func(e Entry) bool { return e.Type.Trained() }) {
		return list, errors.New("the list has no word or acronym to learn")
	}
	if err := list.readFrequencies(s.Rows); err != nil {
		return list, err
	}
	return list, list.readFeatures(s.Rows)
}

// likelyHeaders are what people write above a plain list.
var likelyHeaders = []string{"word", "words", "wordlist", "stimulus", "stimuli", "lexicon"}

func parseEntry(row sheet.Row, typed bool, extra []rune) (Entry, error) {
	e := Entry{Line: row.Line, Item: Normalise(row.Get("item")), Type: item.Word}
	switch letters := utf8.RuneCountInString(e.Item); {
	case letters == 0:
		return e, errors.New("the item is missing")
	case row.Line == 1 && slices.Contains(likelyHeaders, e.Item):
		return e, fmt.Errorf(`%q could be a header or a word; make the first line "item"`, row.Get("item"))
	case letters > MaxLetters:
		return e, fmt.Errorf("%.40q has %d letters, and the limit is %d; put one item on each line", e.Item, letters, MaxLetters)
	case !strings.ContainsFunc(e.Item, func(r rune) bool { return unicode.IsLetter(r) || slices.Contains(extra, r) }):
		return e, fmt.Errorf("%q has no letter", e.Item)
	}
	for _, r := range e.Item {
		switch {
		case unicode.IsSpace(r):
			return e, fmt.Errorf(`%q is more than one word; put one item on each line, or if this is a title, put a line "item" below it`, e.Item)
		case !isSpelling(r) && !slices.Contains(extra, r):
			return e, fmt.Errorf("%q has %q, which is not a letter; remove it, or name it in lexicon.consonants or lexicon.vowels", e.Item, r)
		}
	}
	if !typed {
		return e, nil
	}
	e.Type = item.Type(strings.ToLower(row.Get("type")))
	if !slices.Contains(item.Types, e.Type) {
		return e, fmt.Errorf("the type of %q is %.40q, and must be word, acronym, pseudoword or illegal", e.Item, row.Get("type"))
	}
	return e, nil
}

// readFrequencies reads those of words and acronyms. Corpus tools give a nonword 0 or NA, so its cell is not read.
func (l *List) readFrequencies(rows []sheet.Row) error {
	l.HasFrequency = slices.ContainsFunc(rows, func(row sheet.Row) bool { return row.Get("frequency") != "" })
	for i, row := range rows {
		if !l.HasFrequency || !l.Entries[i].Type.Trained() {
			continue
		}
		frequency, err := row.Number("frequency")
		if err != nil {
			return err
		}
		if frequency < 0 || frequency > maxFrequency {
			return fmt.Errorf("line %d: the frequency %v is not between 0 and %g", row.Line, frequency, maxFrequency)
		}
		l.Entries[i].Frequency = frequency
	}
	return nil
}

func (l *List) readFeatures(rows []sheet.Row) error {
	if !slices.ContainsFunc(rows, func(row sheet.Row) bool { return row.Get("features") != "" }) {
		return nil
	}
	// Where any cell has one of these marks, a space is part of a name, as in "has legs; is red".
	const marks = ";,|"
	separates := unicode.IsSpace
	if slices.ContainsFunc(rows, func(row sheet.Row) bool { return strings.ContainsAny(row.Get("features"), marks) }) {
		separates = func(r rune) bool { return strings.ContainsRune(marks+"\n", r) }
	}
	all := map[string]bool{}
	for i, row := range rows {
		e := &l.Entries[i]
		if !e.Type.Trained() && row.Get("features") == "NA" { // R's empty cell
			continue
		}
		for name := range strings.FieldsFuncSeq(Normalise(row.Get("features")), separates) {
			if name = strings.Join(strings.Fields(name), " "); name != "" {
				e.Features, all[name] = append(e.Features, name), true
			}
			if len(all) > MaxFeatures {
				return fmt.Errorf("line %d: the list names more features than the limit of %d", e.Line, MaxFeatures)
			}
		}
		switch {
		case e.Type.Trained() && len(e.Features) == 0:
			return fmt.Errorf("line %d: %q has no features; give them for every word and acronym, or for none", e.Line, e.Item)
		case !e.Type.Trained() && len(e.Features) > 0:
			return fmt.Errorf("line %d: %q has features, but only a word or acronym has a meaning, and its type is %s", e.Line, e.Item, e.Type)
		}
	}
	l.Features = slices.Sorted(maps.Keys(all))
	return nil
}
