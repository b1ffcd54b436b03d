// Package sheet reads the lists and tables that users write by hand or save
// from a spreadsheet. A file gives what its clean form would, or an error that
// names the line; the caller adds the file's name.
package sheet

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// Text decodes UTF-8, or UTF-16 with a byte order mark. Its lines end in "\n".
func Text(data []byte) (string, error) {
	data, _, err := transform.Bytes(textunicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", err
	}
	text := strings.ReplaceAll(strings.ReplaceAll(string(data), "\r\n", "\n"), "\r", "\n")
	problem, bad := "is not plain text (is this a workbook?)", strings.IndexByte(text, 0)
	if bad < 0 {
		problem, bad = "is not valid UTF-8", strings.IndexRune(text, utf8.RuneError)
	}
	if bad >= 0 {
		return "", fmt.Errorf(`line %d %s; save the file as plain text in UTF-8 (in a spreadsheet, "CSV UTF-8")`, 1+strings.Count(text[:bad], "\n"), problem)
	}
	return text, nil
}

// tidy removes what a reader of the cell cannot see.
func tidy(cell string) string {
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
