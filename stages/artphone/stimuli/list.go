package stimuli

import (
	"cmp"
	"errors"
	"fmt"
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

var roles = []sheet.Role{
	{Name: "stimulus", Required: true, Usual: []string{"item", "word", "target", "stim", "ortho", "x"}},
	{Name: "phonemes", Usual: []string{"phon", "pronunciation", "transcription", "ipa"}},
	{Name: "condition", Usual: []string{"cond"}},
}

func (p Params) readList(d *pronounce.Dictionary) ([]stimulus, sheet.Covariates, error) {
	table, err := sheet.Read(p.Stimuli.File.Data, sheet.Request{Format: p.Stimuli.Format, Rules: p.Rules, Section: "stimuli", Roles: roles})
	switch {
	case err != nil:
		return nil, nil, err
	case len(table.Rows) == 0:
		return nil, nil, errors.New("the file lists no stimuli")
	case len(table.Rows) > maxStimuli:
		return nil, nil, fmt.Errorf("%d stimuli are more than the limit of %d", len(table.Rows), maxStimuli)
	}
	var list []stimulus
	var rows [][]sheet.Row
	var faults sheet.Faults
	lines, labels := map[string]int{}, sheet.Labels{}
	for i, row := range table.Rows {
		phonemes := row.Get("phonemes")
		if table.Role("phonemes").Blank(row) {
			phonemes = ""
		}
		s := stimulus{name: cmp.Or(row.Get("stimulus"), phonemes)}
		switch {
		case p.Lenient:
			s.condition = row.Get("condition")
		case !table.Role("condition").Blank(row):
			s.condition = labels.Add(row.Get("condition"), row.Line, &faults)
		}
		s.pronounce(phonemes, d, row.Line, &faults)
		key := s.name
		if s.listed || d.Notation == pronounce.ARPAbet {
			key = strings.ToLower(key)
		}
		if line, twice := lines[key]; twice {
			faults.Add(row.Line, "a stimulus has one score, so to list it twice, give the second row another name and its phonemes", "%.60q is already on line %d", s.name, line)
		}
		list, rows, lines[key] = append(list, s), append(rows, table.Rows[i:i+1]), row.Line
	}
	covariates := table.Covariates(rows, &faults)
	if err := faults.Err(); err != nil {
		return nil, nil, err
	}
	return list, covariates, nil
}

// pronounce takes the phonemes from their column, or else from the dictionary, or else from the name.
func (s *stimulus) pronounce(phonemes string, d *pronounce.Dictionary, line int, faults *sheet.Faults) {
	s.form, s.listed = d.Lookup(s.name)
	if phonemes != "" || !s.listed {
		var err error
		s.form, err = d.ParseForm(cmp.Or(phonemes, s.name))
		// A phrase that the dictionary lacks must not pass for a row of one-character phonemes.
		symbols := len(strings.Fields(s.name))
		transcribed := strings.HasPrefix(s.name, "/") || symbols > 1 && (d.Notation != pronounce.Characters || err != nil || symbols == len(s.form))
		switch variants := d.Variants(s.name); {
		case s.name == "":
			faults.Add(line, "", "the stimulus is missing")
			return
		case phonemes == "" && variants != nil:
			faults.Add(line, "", "the dictionary has no variant %.60q, but %s", s.name, strings.Join(variants, ", "))
			return
		case phonemes == "" && !transcribed:
			faults.Add(line, "write a nonword as phonemes with spaces between them, or give them in a column named phonemes", "%.60q is not in the dictionary", s.name)
			return
		case err != nil:
			faults.Add(line, fmt.Sprint("write ", d.Inventory), "%.60q: %v", s.name, err)
			return
		}
	}
	if s.word, _ = d.Spelling(s.form); s.word == "" && len(s.form) < 2 {
		faults.Add(line, "", "%.60q: a nonword is scored by its biphones, so it needs at least two phonemes", s.name)
	}
}
