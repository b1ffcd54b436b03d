package figure

import "image/color"

// Colour is a colour with its opacity.
type Colour = color.NRGBA

// The palette of Okabe and Ito, which all common kinds of colour vision tell apart, and neutral tones.
var (
	Blue      = rgb(0x0072b2)
	Vermilion = rgb(0xd55e00)
	Green     = rgb(0x009e73)
	Purple    = rgb(0xcc79a7)
	Orange    = rgb(0xe69f00)
	Sky       = rgb(0x56b4e9)
	Yellow    = rgb(0xf0e442)
	Ink       = rgb(0x222222)
	Grey      = rgb(0x8c8c8c)
	Pale      = rgb(0xe6e6e6)
	white     = rgb(0xffffff)
)

func rgb(hex uint32) Colour {
	return Colour{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

// Dash is a line's pattern.
type Dash int

// The patterns.
const (
	Solid Dash = iota
	Dashed
	Dotted
	DashDot
	LongDash
)

// Shape is that of a line's dots.
type Shape int

// The shapes.
const (
	Circle Shape = iota
	Triangle
	Square
	Diamond
)

// Style is how a line looks.
type Style struct {
	Colour Colour
	Dash   Dash
	Dot    Shape
	// Wide draws a broad stroke, for a line that another is to lie on.
	Wide bool
}

// Nth is the style of the nth of several series. Each differs from its neighbours in pattern and dots, to read in grey.
func Nth(n int) Style {
	colours := [...]Colour{Blue, Vermilion, Green, Purple, Orange, Sky, Ink}
	return Style{Colour: colours[n%len(colours)], Dash: Dash(n % len(dashes)), Dot: Shape(n) % (Diamond + 1)}
}

// Tint mixes a colour with white: strength 0 is white, and 1 the colour.
func Tint(c Colour, strength float64) Colour { return mix(white, c, strength) }

func mix(from, to Colour, share float64) Colour {
	channel := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*share + 0.5) }
	return Colour{R: channel(from.R, to.R), G: channel(from.G, to.G), B: channel(from.B, to.B), A: 0xff}
}

// ramp runs from light at 0 to dark at 1, so that it also reads in grey.
func ramp(share float64) Colour {
	stops := [...]Colour{rgb(0xf7fbd9), rgb(0x8fd0c4), Blue, rgb(0x0b2455)}
	position := min(max(share, 0), 1) * float64(len(stops)-1)
	i := min(int(position), len(stops)-2)
	return mix(stops[i], stops[i+1], position-float64(i))
}

// legibleOn is the colour of text on a background.
func legibleOn(c Colour) Colour {
	if 299*int(c.R)+587*int(c.G)+114*int(c.B) < 125_000 {
		return white
	}
	return Ink
}
