// Package report makes report.html in two steps. Page writes what follows from the tables, which can be cached, and
// Finish adds what belongs to one run.
package report

import (
	_ "embed"

	"example.org/repro/results/findings"
	"example.org/repro/results/page"
)

var (
	//go:embed report.html
	reportTemplate string
	//go:embed caveats.html
	caveatsTemplate string
)

// Section is a heading with its figures and tables.
type Section struct {
	Title   string
	Figures []page.Figure
	Tables  []page.Table
}

// Content is what the cached page shows.
type Content struct {
	Study findings.Study
	// Overview has a sweep's figures across points.
	Overview []page.Figure
	// Shown is the point that the evidence and the sections are about.
	Shown    findings.Point
	Sections []Section
}

// Add puts figures and tables at the end of the page, under a heading that is new or the last.
func (c *Content) Add(title string, figures []page.Figure, tables []page.Table) {
	if len(figures)+len(tables) == 0 {
		return
	}
	if len(c.Sections) == 0 || c.Sections[len(c.Sections)-1].Title != title {
		c.Sections = append(c.Sections, Section{Title: title})
	}
	last := &c.Sections[len(c.Sections)-1]
	last.Figures, last.Tables = append(last.Figures, figures...), append(last.Tables, tables...)
}

// Page writes the report, with places for Finish to fill.
func Page(content Content) ([]byte, error) {
	return page.Render(caveatsTemplate+reportTemplate, content)
}
