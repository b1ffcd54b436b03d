// Package plaintext turns the bytes of a user's file into text.
package plaintext

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode reads UTF-8, or UTF-16 with a byte order mark. Its lines end in "\n".
func Decode(data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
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
