package artphone

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.org/repro/results/chart"
	"example.org/repro/results/figure"
	"example.org/repro/results/page"
	"example.org/repro/results/source"
	"example.org/repro/stages/artphone/artrows"
)

func drawPartition(from *source.Tables, s *chart.Sheet) {
	regions := source.First(from, artrows.Regions)
	if len(regions) == 0 {
		return
	}
	var varied, ranges chart.Ordered[string]
	examples := map[string][]string{}
	for _, e := range source.First(from, artrows.Examples) {
		name := e.Parameter[strings.LastIndex(e.Parameter, ".")+1:]
		varied.Add(name)
		ranges.Add(fmt.Sprintf("%s from %g to %g", name, e.From, e.To))
		examples[e.Pattern] = append(examples[e.Pattern], fmt.Sprintf("%s = %.4g", name, e.Value))
	}
	percent := func(share float64) string { return strconv.FormatFloat(100*share, 'f', 2, 64) }
	found := page.Table{
		Caption: "The patterns that partitioning found. Example points are rounded; the table " + artrows.Examples.Name() + " has them exactly.",
		Heads:   []string{"Pattern", "Volume, %", "95% interval", "Example point"},
	}
	volumes := figure.BarSeries{Label: "partitioning, with other parameters as at the traced point", Colour: figure.Sky}
	var labels []string
	for _, region := range regions {
		labels = append(labels, region.Pattern)
		volumes.Add(100*region.Volume, 100*region.Low, 100*region.High)
		found.Rows = append(found.Rows, []string{
			region.Pattern, percent(region.Volume), percent(region.Low) + "–" + percent(region.High), strings.Join(examples[region.Pattern], ", "),
		})
	}
	bars := figure.Bars{volumes}
	if slices.Equal(slices.Sorted(slices.Values(varied.Values)), []string{"epsilon", "eta"}) {
		bars = append(bars, gridShares(source.First(from, artrows.Shares), labels))
	}
	s.Tables = append(s.Tables, found)
	s.Show(figure.Figure{
		Name: "art_partition", Title: "Parameter space partitioning",
		Panels: []figure.Panel{{X: figure.Axis{Label: "pattern", Names: labels}, Y: figure.Axis{Label: "volume (% of the space)"}, Marks: []figure.Mark{bars}}},
		Caption: "The share of the space that shows each pattern, with its 95% interval. The space is " +
			strings.Join(ranges.Values, ", ") + ". " + patternKey,
	})
}

// gridShares is each pattern's share of the base map.
func gridShares(shares []artrows.Share, patterns []string) figure.BarSeries {
	grid := figure.BarSeries{Colour: figure.Grey, Values: figure.Blank(len(patterns))}
	for _, share := range shares {
		if i := slices.Index(patterns, share.Pattern); i >= 0 && share.Amplified == artrows.AmplifiedNone {
			grid.Label, grid.Y[i] = "cells of the map at "+gains{share.MSub, share.MLex}.String(), 100*share.Share
		}
	}
	return grid
}
