package tabletext

import (
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.org/repro/pipeline/table"
)

// CSV writes a table that is safe to open in a spreadsheet: text that starts
// like a formula, after any apostrophes, gets an apostrophe in front.
func CSV(w io.Writer, t *table.Table) error {
	return writeCSV(w, t, func(text string) string { return quote(guard(text)) })
}

// PlainCSV writes a table for a program to read, with its text unchanged.
// A missing value is an empty cell.
func PlainCSV(w io.Writer, t *table.Table) error { return writeCSV(w, t, quote) }

func writeCSV(w io.Writer, t *table.Table, spell func(string) string) error {
	null := ""
	if len(t.Columns) == 1 {
		null = `""` // readers skip an empty line
	}
	cells, names := make([]cell, len(t.Columns)), make([]string, len(t.Columns))
	for i, c := range t.Columns {
		cells[i], names[i] = newCell(c, null, spell), spell(c.Name)
	}
	return stream(w, []byte(strings.Join(names, ",")+"\n"), t.Len(), func(dst []byte, row int) []byte {
		for _, appendCell := range cells {
			dst = append(appendCell(dst, row), ',')
		}
		dst[len(dst)-1] = '\n'
		return dst
	}, "")
}

// quote also covers other locales' separators, and text that would read as another type.
func quote(text string) string {
	if classify(text) == isText && !strings.ContainsAny(text, ",;\"\t\r\n\ufeff") && text == strings.TrimSpace(text) {
		return text
	}
	return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
}

func guard(text string) string {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, func(r rune) bool { return r == '\'' || unicode.IsSpace(r) }))
	if strings.ContainsRune("=+-@＝＋－＠", first) {
		return "'" + text
	}
	return text
}
