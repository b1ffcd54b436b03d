package stimuli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.org/repro/stages/pronounce"
	"example.org/repro/stages/sheet"
)

const maxStimuli = 200_000

type stimulus struct {
	name, condition string
	form            pronounce.Form
	word            string // a spelling of the form in the dictionary, or empty for a nonword
	listed          bool   // the name itself is in the dictionary
}

func readList(data []byte, d *pronounce.Dictionary) ([]stimulus, error) {
	table, err := sheet.Read(data, sheet.Columns{Required: []string{"stimulus"}, Optional: []string{"phonemes", "condition"}})
	switch {
	case err != nil:
		return nil, err
	case len(table.Rows) == 0:
		return nil, errors.New("the file lists no stimuli")
	case len(table.Rows) > maxStimuli:
		return nil, fmt.Errorf("%d stimuli are more than the limit of %d", len(table.Rows), maxStimuli)
	}
	if first := table.Rows[0]; first.Line == 1 && looksLikeHeader(first.Get("stimulus")) {
		return nil, fmt.Errorf(`line 1: %q could be a header or a stimulus; make the first line "stimulus"`, first.Get("stimulus"))
	}
	var list []stimulus
	lines := map[string]int{}
	for _, row := range table.Rows {
		s, err := readStimulus(row, d)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", row.Line, err)
		}
		key := strings.ToLower(s.name)
		if line, twice := lines[key]; twice {
			return nil, fmt.Errorf("line %d: %.60q is already on line %d; remove one, or give it another name and its phonemes", row.Line, s.name, line)
		}
		list, lines[key] = append(list, s), row.Line
	}
	return list, nil
}

func looksLikeHeader(entry string) bool {
	return slices.Contains([]string{"word", "words", "item", "items", "stimuli", "target", "targets"}, strings.ToLower(entry))
}

// readStimulus takes the phonemes from their column, or else from the dictionary, or else from the name.
func readStimulus(row sheet.Row, d *pronounce.Dictionary) (stimulus, error) {
	phonemes := row.Get("phonemes")
	s := stimulus{name: cmp.Or(row.Get("stimulus"), phonemes), condition: row.Get("condition")}
	s.form, s.listed = d.Lookup(s.name)
	if phonemes != "" || !s.listed {
		symbols := strings.Fields(strings.Trim(cmp.Or(phonemes, s.name), "/"))
		switch {
		case s.name == "":
			return s, errors.New("the stimulus is missing")
		case phonemes == "" && len(symbols) == 1:
			return s, fmt.Errorf("%.60q is not in the dictionary; write it as phonemes, such as B L IH K, or give them in a column named phonemes", s.name)
		}
		var err error
		if s.form, err = pronounce.ParseForm(symbols); err != nil {
			return s, fmt.Errorf("%.60q: %w", s.name, err)
		}
	}
	if s.word, _ = d.Spelling(s.form); s.word == "" && len(s.form) < 2 {
		return s, fmt.Errorf("%.60q: a nonword is scored by its biphones, so it needs at least two phonemes", s.name)
	}
	return s, nil
}
