package figure

import (
	"math"
	"strings"
	"sync"
	"unicode"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

const (
	regular = xfont.WeightNormal
	bold    = xfont.WeightBold
)

func lettering(size vg.Length, weight xfont.Weight, x text.XAlignment, y text.YAlignment) text.Style {
	face := font.Font{Typeface: "Liberation", Variant: "Sans", Weight: weight, Size: size}
	return text.Style{Color: Ink, Font: face, XAlign: x, YAlign: y, Handler: typesetter{text.Plain{Fonts: font.DefaultCache}}}
}

// typesetter is text.Plain with its measurements remembered, since laying out a panel asks for each one many times.
type typesetter struct{ text.Plain }

type lettered struct {
	text string
	font font.Font
}

var widths sync.Map // lettered → vg.Length

// The metrics of Liberation Sans, as shares of the font size.
const (
	ascent     = 0.905
	descent    = 0.212
	lineHeight = 1.15
)

func (typesetter) Extents(f font.Font) font.Extents {
	return font.Extents{Ascent: ascent * f.Size, Descent: descent * f.Size, Height: lineHeight * f.Size}
}

func (t typesetter) Box(line string, f font.Font) (width, height, depth vg.Length) {
	known, found := widths.Load(lettered{line, f})
	if !found {
		known, _, _ = t.Plain.Box(line, f)
		widths.Store(lettered{line, f}, known)
	}
	return known.(vg.Length), ascent * f.Size, descent * f.Size
}

func (t typesetter) Draw(c vg.Canvas, label string, style text.Style, at vg.Point) {
	if label == "" {
		return
	}
	c.SetColor(style.Color)
	if style.Rotation != 0 {
		c.Push()
		defer c.Pop()
		c.Translate(at)
		c.Rotate(style.Rotation)
		at = vg.Point{}
	}
	size, lines := style.Font.Size, t.Lines(label)
	top := at.Y + style.Height(label)*vg.Length(1+style.YAlign)
	for i, line := range lines {
		width, _, _ := t.Box(line, style.Font)
		// gonum/plot places text as if its baseline lay one descent below the box's own.
		baseline := top - size*(ascent+descent+lineHeight*vg.Length(i))
		start := vg.Point{X: tenth(at.X + width*vg.Length(style.XAlign)), Y: tenth(baseline)}
		c.FillString(t.Fonts.Lookup(style.Font, size), start, printable(line))
	}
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
func write(c vg.Canvas, style text.Style, at vg.Point, label string) {
	at.Y += descent * style.Font.Size
	style.Handler.Draw(c, label, style, at)
}

// tenth rounds to a tenth of a point, which no eye resolves and which keeps files short.
func tenth(l vg.Length) vg.Length { return vg.Length(math.Round(float64(l)*10) / 10) }
