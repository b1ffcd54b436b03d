package figure

import (
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// key is an entry of a legend: a patch of colour unless it is a line or a spot.
type key struct {
	label      string
	style      Style
	line, spot bool
}

const (
	legendRow   vg.Length = 12
	sampleWidth vg.Length = 16
)

// legend is rows of keys above the panels.
type legend [][]key

func legendLettering() text.Style { return lettering(7.5, regular, text.XLeft, text.YCenter) }

func (k key) width() vg.Length { return sampleWidth + 4 + legendLettering().Width(k.label) + 12 }

// legend lists each label of the figure once, in the order of drawing.
func (f Figure) legend() legend {
	var keys []key
	for _, panel := range f.Panels {
		for _, mark := range panel.Marks {
			keys = append(keys, mark.keys()...)
		}
	}
	if f.Diagram != nil {
		keys = f.Diagram.keys()
	}
	var rows legend
	used, seen := width, map[string]bool{"": true}
	for _, k := range keys {
		if seen[k.label] {
			continue
		}
		seen[k.label] = true
		k.label = fit(legendLettering(), k.label, width/2)
		if used+k.width() > width {
			rows, used = append(rows, nil), 0
		}
		rows[len(rows)-1], used = append(rows[len(rows)-1], k), used+k.width()
	}
	return rows
}

func (l legend) height() vg.Length {
	if len(l) == 0 {
		return 0
	}
	return vg.Length(len(l))*legendRow + 5
}

func (l legend) paint(c draw.Canvas) {
	for i, row := range l {
		at := vg.Point{X: c.Min.X, Y: c.Max.Y - vg.Length(i)*legendRow - 4}
		for _, k := range row {
			switch {
			case k.line:
				stroke(c, k.style.Colour, k.style.width(), k.style.Dash, polyline(at, at.Add(vg.Point{X: sampleWidth})))
			case k.spot:
				paintSpots(c, k.style.Colour, disc(at.Add(vg.Point{X: sampleWidth - 3}), 2))
			default:
				fill(c, k.style.Colour, box(at.X+4, at.Y-3.5, at.X+sampleWidth, at.Y+3.5))
			}
			write(c, legendLettering(), at.Add(vg.Point{X: sampleWidth + 4}), k.label)
			at.X += k.width()
		}
	}
}
