// Package pronounce reads a pronunciation dictionary, and finds a pronunciation's neighbours and phonotactic
// probabilities in it.
package pronounce

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"example.org/repro/stages/sheet"
)

// The limits of a pronunciation's length, and of the phonemes that a dictionary has.
const (
	MaxPhonemes  = 40
	maxInventory = 255
)

// arpabet is CMUdict's 39 phonemes and the rest of the two-letter ARPAbet, sorted.
var arpabet = Inventory{Notation: ARPAbet, Symbols: []string{
	"AA", "AE", "AH", "AO", "AW", "AX", "AXR", "AY", "B", "CH", "D", "DH", "DX", "EH", "EL", "EM", "EN", "ER", "EY",
	"F", "G", "HH", "IH", "IX", "IY", "JH", "K", "L", "M", "N", "NG", "NX", "OW", "OY", "P", "Q", "R", "S", "SH",
	"T", "TH", "UH", "UW", "UX", "V", "W", "WH", "Y", "Z", "ZH",
}}

// A Form is a pronunciation without stress: for each phoneme, its index in an Inventory. Homophones have the same form.
type Form string

// A Notation is a way to write a pronunciation.
type Notation string

// The notations. Only in ARPAbet is case ignored.
const (
	ARPAbet    Notation = "ARPAbet"
	Spaced     Notation = "symbols with spaces between them"
	Characters Notation = "one character a phoneme"
)

// An Inventory is the phonemes of a dictionary.
type Inventory struct {
	Notation Notation
	Symbols  []string // sorted
}

// split cuts a pronunciation into phonemes, without the marks of stress and syllables.
func (n Notation) split(text string) []string {
	text = strings.Trim(text, "/")
	if n == ARPAbet {
		symbols := strings.Fields(strings.ToUpper(text))
		for i, symbol := range symbols {
			symbols[i] = strings.TrimRight(symbol, "012")
		}
		return symbols
	}
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		text = text[1 : len(text)-1]
	}
	text = strings.Map(func(r rune) rune {
		switch {
		case strings.ContainsRune("ˈˌ.‿", r):
			return ' '
		case r == 'ɡ': // the IPA allows both forms
			return 'g'
		}
		return r
	}, norm.NFC.String(text))
	var symbols []string
	if n == Spaced {
		for symbol := range strings.FieldsSeq(text) {
			if symbol = strings.TrimLeft(symbol, `'"-`); symbol != "" {
				symbols = append(symbols, symbol)
			}
		}
		return symbols
	}
	tied := false
	for _, r := range text {
		switch {
		case unicode.IsSpace(r) || strings.ContainsRune(`'"-`, r):
		case len(symbols) > 0 && (tied || r == ':' || unicode.In(r, unicode.Mark, unicode.Lm) || r == '˞'):
			symbols[len(symbols)-1] += string(r)
		default:
			symbols = append(symbols, string(r))
		}
		tied = r == '\u0361' || r == '\u035c'
	}
	return symbols
}

// ParseForm reads a pronunciation that is written as the dictionary's are.
func (v Inventory) ParseForm(text string) (Form, error) { return v.form(v.Notation.split(text)) }

func (v Inventory) form(symbols []string) (Form, error) {
	switch {
	case len(symbols) == 0:
		return "", errors.New("the phonemes are missing")
	case len(symbols) > MaxPhonemes:
		return "", fmt.Errorf("%d phonemes are more than the limit of %d", len(symbols), MaxPhonemes)
	}
	form := make([]byte, len(symbols))
	var unknown []string
	for i, symbol := range symbols {
		code, known := slices.BinarySearch(v.Symbols, symbol)
		if form[i] = byte(code); !known {
			unknown = append(unknown, symbol)
		}
	}
	if unknown != nil {
		return "", fmt.Errorf("unknown phoneme %s", sheet.Some(unknown, 3))
	}
	return Form(form), nil
}

// Spell writes a form with spaces between its phonemes.
func (v Inventory) Spell(f Form) string {
	symbols := make([]string, len(f))
	for i := range symbols {
		symbols[i] = v.Symbols[f[i]]
	}
	return strings.Join(symbols, " ")
}

// String says how phonemes are written.
func (v Inventory) String() string {
	if v.Notation == ARPAbet {
		return "ARPAbet symbols with spaces between them, as in K AE1 T"
	}
	return fmt.Sprintf("%s, of these %d: %s", v.Notation, len(v.Symbols), strings.Join(v.Symbols, " "))
}
