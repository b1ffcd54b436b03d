package figure

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	regular = xfont.WeightNormal
	bold    = xfont.WeightBold
)

func lettering(size vg.Length, weight xfont.Weight, x text.XAlignment, y text.YAlignment) text.Style {
	face := font.Font{Typeface: "Liberation", Variant: "Sans", Weight: weight, Size: size}
	return text.Style{Color: Ink, Font: face, XAlign: x, YAlign: y, Handler: text.Plain{Fonts: font.DefaultCache}}
}

// printable blanks what XML cannot hold.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, s)
}

// fit puts a label on one line, and takes out its middle until it is no wider than room.
func fit(style text.Style, label string, room vg.Length) string {
	label = printable(label)
	width := style.Width(label)
	if width <= room {
		return label
	}
	runes := []rune(label)
	for keep := int(vg.Length(len(runes)) * room / width); keep > 0; keep-- {
		short := string(runes[:(keep+1)/2]) + "…" + string(runes[len(runes)-keep/2:])
		if style.Width(short) <= room {
			return short
		}
	}
	return "…"
}

// fitAll fits labels so that they stay apart. Those that would become alike start just before the place where they
// differ, and if that fails too, with their number.
func fitAll(style text.Style, labels []string, room vg.Length) []string {
	const lead = 4
	alike := map[string][]string{}
	short := make([]string, len(labels))
	for i, label := range labels {
		short[i] = fit(style, label, room)
		alike[short[i]] = append(alike[short[i]], label)
	}
	for i, label := range labels {
		runes, shared := []rune(label), 0
		for _, other := range alike[short[i]] {
			for other != label && shared < len(runes) && strings.HasPrefix(other, string(runes[:shared+1])) {
				shared++
			}
		}
		if shared > lead {
			short[i] = fit(style, "…"+string(runes[shared-lead:]), room)
		}
		if labels[slices.Index(short, short[i])] != label {
			short[i] = fit(style, fmt.Sprintf("%d: %s", i+1, label), room)
		}
	}
	return short
}

// wrap breaks a label that is wider than room into two lines, at the space nearest to its middle.
func wrap(style text.Style, label string, room vg.Length) string {
	if label = printable(label); style.Width(label) <= room {
		return label
	}
	words := strings.Fields(label)
	first := 1
	for first < len(words)-1 && len(strings.Join(words[:first+1], " ")) <= len(strings.Join(words[first:], " ")) {
		first++
	}
	first = min(first, len(words))
	return fit(style, strings.Join(words[:first], " "), room) + "\n" + fit(style, strings.Join(words[first:], " "), room)
}

// write puts a label on a canvas, aligned by what the eye sees.
func write(c draw.Canvas, style text.Style, at vg.Point, label string) {
	at.Y += style.FontExtents().Descent / 2
	c.FillText(style, at, label)
}
