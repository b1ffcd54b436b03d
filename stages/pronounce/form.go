// Package pronounce reads a pronunciation dictionary in CMUdict's format, and finds a pronunciation's neighbours
// and phonotactic probabilities in it.
package pronounce

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// MaxPhonemes is the length of the longest pronunciation.
const MaxPhonemes = 40

// arpabet is CMUdict's 39 phonemes and the rest of the two-letter ARPAbet, sorted.
var arpabet = [...]string{
	"AA", "AE", "AH", "AO", "AW", "AX", "AXR", "AY", "B", "CH", "D", "DH", "DX", "EH", "EL", "EM", "EN", "ER", "EY",
	"F", "G", "HH", "IH", "IX", "IY", "JH", "K", "L", "M", "N", "NG", "NX", "OW", "OY", "P", "Q", "R", "S", "SH",
	"T", "TH", "UH", "UW", "UX", "V", "W", "WH", "Y", "Z", "ZH",
}

// A Form is a pronunciation without stress: one byte per phoneme. Homophones have the same form.
type Form string

// ParseForm reads ARPAbet symbols in either case, with or without stress digits.
func ParseForm(symbols []string) (Form, error) {
	switch {
	case len(symbols) == 0:
		return "", errors.New("the phonemes are missing")
	case len(symbols) > MaxPhonemes:
		return "", fmt.Errorf("%d phonemes are more than the limit of %d", len(symbols), MaxPhonemes)
	}
	form := make([]byte, len(symbols))
	for i, symbol := range symbols {
		code, known := slices.BinarySearch(arpabet[:], strings.ToUpper(strings.TrimRight(symbol, "012")))
		if !known {
			return "", fmt.Errorf("unknown phoneme %.20q; write ARPAbet symbols with spaces between them, as in K AE1 T", symbol)
		}
		form[i] = byte(code)
	}
	return Form(form), nil
}

// String spells the form in ARPAbet.
func (f Form) String() string {
	symbols := make([]string, len(f))
	for i := range symbols {
		symbols[i] = arpabet[f[i]]
	}
	return strings.Join(symbols, " ")
}
