package tabletext

import (
	"bytes"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"

	"example.org/repro/pipeline/table"
)

// widestPadding keeps one long cell from widening every line. A longer cell is written in full.
const widestPadding = 100

// Aligned writes a table for a terminal, with numbers to the right and "null" for missing values.
func Aligned(w io.Writer, t *table.Table) error {
	cells, widths := make([]cell, len(t.Columns)), make([]int, len(t.Columns))
	var text []byte
	for i, c := range t.Columns {
		cells[i], widths[i] = newCell(c, "null", Printable), Width(Printable(c.Name))
		for row := range t.Len() {
			text = cells[i](text[:0], row)
			widths[i] = max(widths[i], min(bytesWidth(text), widestPadding))
		}
	}
	spaces := bytes.Repeat([]byte{' '}, widestPadding)
	const header = -1
	appendRow := func(dst []byte, row int) []byte {
		for i, c := range t.Columns {
			if row == header {
				text = append(text[:0], Printable(c.Name)...)
			} else {
				text = cells[i](text[:0], row)
			}
			if i > 0 {
				dst = append(dst, "  "...)
			}
			padding := spaces[:min(max(0, widths[i]-bytesWidth(text)), widestPadding)]
			switch {
			case c.Type.IsNumber():
				dst = append(append(dst, padding...), text...)
			case i < len(t.Columns)-1:
				dst = append(append(dst, text...), padding...)
			default:
				dst = append(dst, text...)
			}
		}
		return append(dst, '\n')
	}
	return stream(w, appendRow(nil, header), t.Len(), appendRow, "")
}

// Printable escapes what a terminal would obey and not show: control
// characters, line breaks and marks that reverse the direction of text.
func Printable(text string) string {
	unsafe := func(r rune) bool {
		return unicode.IsControl(r) || r >= utf8.RuneSelf && (r == utf8.RuneError || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp))
	}
	if !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if unsafe(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Width is the number of terminal cells that printable text takes, whatever the locale.
func Width(text string) int {
	return (&runewidth.Condition{StrictEmojiNeutral: true}).StringWidth(text)
}

func bytesWidth(text []byte) int {
	for _, b := range text {
		if b >= utf8.RuneSelf {
			return Width(string(text))
		}
	}
	return len(text)
}
