// Package plaintext turns the bytes of a user's file into text.
package plaintext

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode reads UTF-8, or UTF-16 with a byte order mark. Its lines end in "\n".
func Decode(data []byte) (string, error) {
	return decode(data, transform.Nop, "UTF-8", `save the file as plain text in UTF-8 (in a spreadsheet, "CSV UTF-8")`)
}

// DecodeAs is Decode for a file whose encoding a parameter gives. A byte order mark overrules it.
func DecodeAs(data []byte, encoding, parameter string) (string, error) {
	named, err := htmlindex.Get(encoding)
	if err != nil {
		return "", fmt.Errorf("%s: %q is not a known encoding; some are utf-8, latin1, windows-1250, windows-1251, macintosh, gbk and shift_jis", parameter, encoding)
	}
	advice := fmt.Sprintf(`name the file's encoding, as in %s = "latin1", or save it as UTF-8`, parameter)
	return decode(data, named.NewDecoder(), strings.ToUpper(encoding), advice)
}

func decode(data []byte, decoder transform.Transformer, encoding, advice string) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(decoder), data)
	if err != nil {
		return "", err
	}
	text := strings.ReplaceAll(strings.ReplaceAll(string(data), "\r\n", "\n"), "\r", "\n")
	problem, bad := "is not plain text (is this a workbook?)", strings.IndexByte(text, 0)
	if bad < 0 {
		problem, bad = "is not valid "+encoding, strings.IndexRune(text, utf8.RuneError)
	}
	if bad >= 0 {
		return "", fmt.Errorf("line %d %s; %s", 1+strings.Count(text[:bad], "\n"), problem, advice)
	}
	return text, nil
}
