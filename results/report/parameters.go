package report

import (
	"strings"

	"example.org/repro/pipeline/param"
	"example.org/repro/results/page"
)

// parameterSection is the parameters whose keys start alike.
type parameterSection struct {
	Name string
	Rows []parameter
}

type parameter struct {
	param.Decl
	Value param.Value
	// Varied says that some point of a sweep has another value.
	Varied bool
}

// Changed reports whether the run's own value is not the default.
func (p parameter) Changed() bool { return p.Value != p.Default }

func parameterSections(run Run) []parameterSection {
	request := run.Manifest.Request
	varied := map[param.Key]bool{}
	for _, point := range request.Points {
		for key := range point.Params {
			varied[key] = true
		}
	}
	var sections []parameterSection
	index := map[string]int{}
	for _, decl := range run.Params {
		value, given := request.Params[decl.Key]
		if !given {
			value = decl.Default
		}
		name, _, _ := strings.Cut(string(decl.Key), ".")
		if _, seen := index[name]; !seen {
			index[name], sections = len(sections), append(sections, parameterSection{Name: name})
		}
		section := &sections[index[name]]
		section.Rows = append(section.Rows, parameter{decl, value, varied[decl.Key]})
	}
	return sections
}

// Changes lists the parameters that differ from their defaults at every point.
func (v view) Changes() []parameter {
	var changed []parameter
	for _, section := range v.Sections {
		for _, row := range section.Rows {
			if row.Changed() && !row.Varied {
				changed = append(changed, row)
			}
		}
	}
	return changed
}

// Readings says what each named reading changes, or is nil for other runs.
func (v view) Readings() *page.Table {
	if !v.Findings.IsReadings() {
		return nil
	}
	table := &page.Table{Caption: "What each reading changes.", Heads: []string{"Reading", "Parameters"}}
	for _, point := range v.Manifest.Request.Points {
		var changes []string
		for _, key := range point.Params.Keys() {
			changes = append(changes, string(key)+" = "+point.Params[key].String())
		}
		table.Rows = append(table.Rows, []string{point.Labels[0].Value, strings.Join(changes, ", ")})
	}
	return table
}
