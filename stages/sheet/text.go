// Package sheet reads the lists and tables that users write by hand or save
// from a spreadsheet, as text or as a workbook. A file gives what its clean form would, or an error that
// names the line; the caller adds the file's name.
package sheet

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// tidy removes what a reader of the cell cannot see.
func tidy(cell string) string {
	if !strings.ContainsFunc(cell, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.TrimSpace(cell)
	}
	return norm.NFC.String(strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf:
			return r
		case r == '\ufeff' || r == '\u200b':
			return -1
		case unicode.IsSpace(r):
			return ' '
		}
		return r
	}, cell)))
}

// fold gives one spelling to "Word Type", "word_type" and "WordType".
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
