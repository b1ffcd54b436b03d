package report

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"path"
	"slices"
	"strings"

	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/results/page"
)

var (
	//go:embed notices.html
	noticesTemplate string
	//go:embed own.html
	ownTemplate string
	//go:embed run.html
	runTemplate string
)

// Run is what the page says about a run beyond its tables.
type Run struct {
	// Manifest needs neither Files nor Tables; the page lists the tables if it has them.
	Manifest *manifest.Manifest
	// Params declares every parameter, in the order of display.
	Params []param.Decl
	// Stages has the stages of the run, users' own included.
	Stages []Stage
	// Figures are the files that users' own stages left.
	Figures []OwnFigure
}

// Stage is a node of the stage graph.
type Stage struct {
	Name string
	// Doc is optional.
	Doc string
	// Reads names the stages that write its inputs. Names that are not in the run are ignored.
	Reads []string
	// Own marks a user's stage.
	Own bool
}

// OwnFigure is a file from a user's stage.
type OwnFigure struct {
	// Name is its path in the output folder.
	Name string
	Data []byte
}

// Finish completes a page that Page wrote.
func Finish(cached []byte, run Run) ([]byte, error) {
	v := view{Run: run, Sections: parameterSections(run)}
	for _, place := range []struct{ id, template string }{
		{"notices", noticesTemplate}, {"own", ownTemplate}, {"run", runTemplate},
	} {
		// Users' text cannot pose as this element, since its < would have been escaped.
		before, after, found := bytes.Cut(cached, []byte(`<div id="`+place.id+`"></div>`))
		if !found {
			return nil, fmt.Errorf("the report has no place for its %s", place.id)
		}
		filling, err := page.Render(place.template, v)
		if err != nil {
			return nil, err
		}
		cached = slices.Concat(before, filling, after)
	}
	return cached, nil
}

// view is what the templates of Finish see.
type view struct {
	Run
	Sections []parameterSection
}

// maxEmbedded keeps the page small enough to attach.
const maxEmbedded = 8 << 20

// Source is the figure as the address of an image, in which a browser runs no script and fetches nothing. It is empty
// for other formats and for large files.
func (f OwnFigure) Source() template.URL {
	kinds := map[string]string{".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".svg": "svg+xml"}
	kind, known := kinds[strings.ToLower(path.Ext(f.Name))]
	if !known || len(f.Data) > maxEmbedded {
		return ""
	}
	return template.URL("data:image/" + kind + ";base64," + base64.StdEncoding.EncodeToString(f.Data))
}

// notice is something that one or more tasks said.
type notice struct {
	Text, First string
	Others      int
	Failure     bool
}

// notices is the first few notices, and how many more there are.
type notices struct {
	Shown []notice
	More  int
}

// Notices has the failures and then the notes, each text once.
func (v view) Notices() notices {
	var all []notice
	index := map[string]int{}
	add := func(task, text string, failure bool) {
		if i, seen := index[text]; seen {
			all[i].Others++
			return
		}
		index[text] = len(all)
		all = append(all, notice{Text: text, First: task, Failure: failure})
	}
	for _, task := range v.Manifest.Failed() {
		add(task.ID, task.Failure, true)
	}
	for _, task := range v.Manifest.Tasks {
		for _, note := range task.Notes {
			add(task.ID, note, false)
		}
	}
	shown := min(len(all), 12)
	return notices{all[:shown], len(all) - shown}
}

// Seeds lists the seeds as --seeds takes them, with room to break the line.
func (v view) Seeds() string {
	return strings.ReplaceAll(manifest.FormatSeeds(v.Manifest.Request.Seeds), ",", ", ")
}
