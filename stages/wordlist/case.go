package wordlist

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

// casing says what becomes of capitals.
type casing int

const (
	lowered casing = iota
	kept
	turkish // I is the capital of ı, and İ of i
)

// apply gives one form to spellings that differ only in how an accent or apostrophe is stored, or perhaps in case.
func (c casing) apply(text string) string {
	if c == lowered && !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return strings.ToLower(text)
	}
	text = strings.ReplaceAll(text, "’", "'")
	switch c {
	case lowered:
		text = cases.Lower(language.Und).String(text)
	case turkish: // other programs lower İ to i with a second dot
		text = strings.ReplaceAll(cases.Lower(language.Turkish).String(text), "i\u0307", "i")
	case kept:
	}
	return norm.NFC.String(text)
}

func isTurkish(text string) bool {
	return strings.ContainsAny(text, "İı") || strings.Contains(text, "i\u0307")
}

// hasInnerCapital is true of transcriptions such as fIS, in which a capital is a letter of its own.
func hasInnerCapital(text string) bool {
	lower := strings.IndexFunc(text, unicode.IsLower)
	return lower >= 0 && strings.ContainsFunc(text[lower:], unicode.IsUpper)
}
