package figure

import (
	"math"

	"gonum.org/v1/plot/vg"
)

// polyline rounds to a tenth of a point, which no eye resolves and which keeps files short.
func polyline(points ...vg.Point) vg.Path {
	tenth := func(l vg.Length) vg.Length { return vg.Length(math.Round(float64(l)*10) / 10) }
	path := make(vg.Path, 0, len(points)+1)
	for _, point := range points {
		path.Line(vg.Point{X: tenth(point.X), Y: tenth(point.Y)})
	}
	path[0].Type = vg.MoveComp
	return path
}

func polygon(points ...vg.Point) vg.Path {
	path := polyline(points...)
	path.Close()
	return path
}

func box(left, bottom, right, top vg.Length) vg.Path {
	return polygon(vg.Point{X: left, Y: bottom}, vg.Point{X: right, Y: bottom}, vg.Point{X: right, Y: top}, vg.Point{X: left, Y: top})
}

// dot is a regular polygon with the area of a circle of that radius. Unlike gonum/plot's glyphs, many can share a path.
func dot(shape Shape, centre vg.Point, radius vg.Length) vg.Path {
	corners := make([]vg.Point, [...]int{Circle: 12, Triangle: 3, Square: 4, Diamond: 4}[shape])
	turn, start := 2*math.Pi/float64(len(corners)), 0.0
	if shape == Square {
		start = turn / 2
	}
	for i := range corners {
		x, y := math.Sincos(start + float64(i)*turn)
		corners[i] = centre.Add(vg.Point{X: vg.Length(x), Y: vg.Length(y)}.Scale(radius * vg.Length(math.Sqrt(turn/math.Sin(turn)))))
	}
	return polygon(corners...)
}

// cross is the sign of a flagged point or cell.
func cross(c vg.Canvas, colour Colour, centre vg.Point, arm vg.Length) {
	up, down := vg.Point{X: arm, Y: arm}, vg.Point{X: arm, Y: -arm}
	stroke(c, colour, arm/2.5, Solid, append(polyline(centre.Sub(up), centre.Add(up)), polyline(centre.Sub(down), centre.Add(down))...))
}

func fill(c vg.Canvas, colour Colour, path vg.Path) {
	if len(path) > 0 {
		c.SetColor(colour)
		c.Fill(path)
	}
}

var dashes = [...][]vg.Length{Solid: nil, Dashed: {3.5, 2}, Dotted: {1, 1.5}, DashDot: {5, 1.5, 1, 1.5}, LongDash: {6.5, 2.5}}

func stroke(c vg.Canvas, colour Colour, width vg.Length, dash Dash, path vg.Path) {
	if len(path) > 0 {
		c.SetColor(colour)
		c.SetLineWidth(width)
		c.SetLineDash(dashes[dash], 0)
		c.Stroke(path)
	}
}
