package report

import (
	_ "embed"
	"encoding/base64"
	"html/template"
	"path"
	"slices"
	"strings"

	"example.org/repro/pipeline/manifest"
)

// Stage is a box of the stage graph.
type Stage struct {
	Name, Doc string
	// Reads names the stages that write its inputs. Names that are not in the run are ignored.
	Reads []string
	// Own marks a user's program.
	Own bool
}

// The most of one of a user's figures, and of all together, that the page takes in, so that it can still be attached.
const (
	maxFigure  = 8 << 20
	maxFigures = 16 << 20
)

// ownFigure is a file from a user's stage. Its Source is empty if it is only named.
type ownFigure struct {
	Name   string
	Source template.URL
}

// OwnFigures gives each as the address of an image, in which a browser runs no script and fetches nothing.
func (v view) OwnFigures() ([]ownFigure, error) {
	var figures []ownFigure
	kinds, room := map[string]string{".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".svg": "svg+xml"}, int64(maxFigures)
	for _, file := range v.Manifest.Files {
		if !slices.ContainsFunc(v.Stages, func(s Stage) bool { return s.Own && strings.HasPrefix(file.Name, figuresDir+s.Name+"/") }) {
			continue
		}
		shown := ownFigure{Name: file.Name}
		if kind := kinds[strings.ToLower(path.Ext(file.Name))]; kind != "" && file.Size <= min(maxFigure, room) {
			data, err := v.Load(file.Hash)
			if err != nil {
				return nil, err
			}
			room -= file.Size
			shown.Source = template.URL("data:image/" + kind + ";base64," + base64.StdEncoding.EncodeToString(data))
		}
		figures = append(figures, shown)
	}
	return figures, nil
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
