package figure

import "gonum.org/v1/plot/vg"

func polyline(points ...vg.Point) vg.Path {
	path := make(vg.Path, 0, len(points)+1)
	path.Move(points[0])
	for _, point := range points[1:] {
		path.Line(point)
	}
	return path
}

func polygon(points ...vg.Point) vg.Path {
	path := polyline(points...)
	path.Close()
	return path
}

func box(left, bottom, right, top vg.Length) vg.Path {
	left, bottom, right, top = tenth(left), tenth(bottom), tenth(right), tenth(top)
	return polygon(vg.Point{X: left, Y: bottom}, vg.Point{X: right, Y: bottom}, vg.Point{X: right, Y: top}, vg.Point{X: left, Y: top})
}

// disc is two cubic curves, which at these sizes look round and, unlike arcs, fill alike in every format.
func disc(centre vg.Point, radius vg.Length) vg.Path {
	at := func(x, y vg.Length) vg.Point {
		return vg.Point{X: tenth(centre.X + x*radius), Y: tenth(centre.Y + y*radius)}
	}
	const bulge = 4.0 / 3
	path := polyline(at(-1, 0))
	path.CubeTo(at(-1, bulge), at(1, bulge), at(1, 0))
	path.CubeTo(at(1, -bulge), at(-1, -bulge), at(-1, 0))
	path.Close()
	return path
}

func fill(c vg.Canvas, colour Colour, path vg.Path) {
	if len(path) > 0 {
		c.SetColor(colour)
		c.Fill(path)
	}
}

func stroke(c vg.Canvas, colour Colour, width vg.Length, dash Dash, path vg.Path) {
	if len(path) > 0 {
		c.SetColor(colour)
		c.SetLineWidth(width)
		c.SetLineDash([...][]vg.Length{Solid: nil, Dashed: {3.5, 2}, Dotted: {1, 1.5}}[dash], 0)
		c.Stroke(path)
	}
}
