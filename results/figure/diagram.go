package figure

import (
	"math"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Diagram is boxes on a grid, joined by arrows.
type Diagram struct {
	Boxes  []Box
	Arrows []Arrow
}

// Box is a named place. Columns count from the left and rows from the top, both from 0.
type Box struct {
	Name, Detail string
	Column, Row  float64
	Kind         Category
}

// Arrow joins two boxes, given by their indexes. Two arrows in opposite directions run side by side, and one
// that skips columns stays in its first row until the last of them.
type Arrow struct {
	From, To int
	Label    string
	Style
}

const (
	diagramRow vg.Length = 46
	arrowWidth vg.Length = 0.9
	boxHeight  vg.Length = 24
)

func (d *Diagram) size() (columns, rows vg.Length) {
	for _, b := range d.Boxes {
		columns, rows = max(columns, vg.Length(b.Column)+1), max(rows, vg.Length(b.Row)+1)
	}
	return columns, rows
}

func (d *Diagram) height() vg.Length {
	_, rows := d.size()
	return max(rows*diagramRow-(diagramRow-boxHeight), 0) + 4
}

func (d *Diagram) keys() []key {
	kinds := each(d.Boxes, func(b Box) key { return patch(b.Kind.Label, b.Kind.Colour) })
	return append(kinds, each(d.Arrows, func(a Arrow) key { return key{label: a.Label, style: a.Style, line: true} })...)
}

func (d *Diagram) paint(c draw.Canvas) {
	columns, _ := d.size()
	pitch := c.Size().X / columns
	half := vg.Point{X: min(pitch*0.39, 42), Y: boxHeight / 2}
	centre := func(b Box) vg.Point {
		return vg.Point{X: c.Min.X + (vg.Length(b.Column)+0.5)*pitch, Y: c.Max.Y - 2 - half.Y - vg.Length(b.Row)*diagramRow}
	}
	for _, a := range d.Arrows {
		twoWay := slices.ContainsFunc(d.Arrows, func(b Arrow) bool { return b.From == a.To && b.To == a.From })
		from, to := d.Boxes[a.From], d.Boxes[a.To]
		if to.Column-from.Column > 1 && to.Row != from.Row {
			start := centre(from)
			from.Column = to.Column - 1
			stroke(c, a.Colour, arrowWidth, a.Dash, polyline(start, centre(from).Add(vg.Point{X: half.X})))
		}
		a.paint(c, centre(from), centre(to), half, twoWay)
	}
	name, detail := lettering(7.5, bold, text.XCenter, text.YCenter), lettering(6.5, regular, text.XCenter, text.YCenter)
	names := fitAll(name, each(d.Boxes, func(b Box) string { return b.Name }), 2*half.X-2)
	for i, b := range d.Boxes {
		at := centre(b)
		outline := box(at.X-half.X, at.Y-half.Y, at.X+half.X, at.Y+half.Y)
		fill(c, b.Kind.Colour, outline)
		stroke(c, Grey, 0.5, Solid, outline)
		if b.Detail != "" {
			write(c, detail, at.Add(vg.Point{Y: -5}), fit(detail, b.Detail, 2*half.X-2))
			at.Y += 4.5
		}
		write(c, name, at, names[i])
	}
}

// paint draws the arrow between boxes with these centres: from side to side, or upright within a column.
func (a Arrow) paint(c draw.Canvas, from, to, half vg.Point, twoWay bool) {
	inset := vg.Point{X: vg.Length(math.Copysign(float64(half.X), float64(to.X-from.X)))}
	if math.Abs(float64(to.X-from.X)) <= float64(2*half.X) {
		inset = vg.Point{Y: vg.Length(math.Copysign(float64(half.Y), float64(to.Y-from.Y)))}
	}
	from, to = from.Add(inset), to.Sub(inset)
	if inset.X != 0 && to.Y != from.Y {
		to.Y -= vg.Length(math.Copysign(float64(half.Y)*0.6, float64(to.Y-from.Y))) // clear of level arrows
	}
	along := to.Sub(from)
	along = along.Scale(1 / vg.Length(max(math.Hypot(float64(along.X), float64(along.Y)), 1e-9)))
	across := vg.Point{X: -along.Y, Y: along.X}
	if twoWay {
		from, to = from.Add(across.Scale(5)), to.Add(across.Scale(5))
	}
	neck := to.Sub(along.Scale(4.5))
	stroke(c, a.Colour, arrowWidth, a.Dash, polyline(from, neck))
	fill(c, a.Colour, polygon(to, neck.Add(across.Scale(2)), neck.Sub(across.Scale(2))))
}
