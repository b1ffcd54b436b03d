// Package reference writes what follows from the declarations of parameters and tables: the reference pages and the
// commented config.
package reference

import (
	"embed"
	"io"
	"slices"
	"strings"
	"text/template"

	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/stage"
	"example.org/repro/results/claim"
	"example.org/repro/results/source"
	"example.org/repro/stages"
)

//go:embed *.tmpl
var templates embed.FS

// Config writes a config in which every setting is a comment.
func Config(w io.Writer, decls []param.Decl) error {
	asTables := func(s section) bool { return s.Name == "contrast" } // a [contrast] would rule out [[contrast]]
	return render(w, "config.tmpl", slices.DeleteFunc(sections(decls), asTables))
}

// Parameters writes the reference of parameters as Markdown.
func Parameters(w io.Writer, decls []param.Decl) error {
	return render(w, "parameters.tmpl", sections(decls))
}

// Tables writes the reference of stages and their tables as Markdown.
func Tables(w io.Writer, stages []stage.Stage) error { return render(w, "tables.tmpl", stages) }

// Claims writes what each model claims, what was published and what to bear in mind, as Markdown.
func Claims(w io.Writer, models stages.Models) error {
	type model struct {
		stages.Model
		claim.Rows
	}
	var all []model
	for _, m := range models {
		all = append(all, model{m, stages.Models{m}.Judge(&source.Tables{})})
	}
	return render(w, "claims.tmpl", all)
}

func render[T any](w io.Writer, name string, data T) error {
	t, err := template.New(name).Funcs(template.FuncMap{
		"cell":    strings.NewReplacer("|", `\|`).Replace,
		"comment": comment,
		"join":    strings.Join,
	}).ParseFS(templates, name)
	if err != nil {
		return err
	}
	return t.Execute(w, data)
}

// comment wraps text into lines of a TOML comment.
func comment(text string) string {
	const width = 116
	lines := []string{"#"}
	for word := range strings.FieldsSeq(text) {
		if len(lines[len(lines)-1])+len(word) > width {
			lines = append(lines, "#")
		}
		lines[len(lines)-1] += " " + word
	}
	return strings.Join(lines, "\n")
}

type section struct {
	Name   string
	Params []parameter
}

type parameter struct {
	param.Decl
	// Name is the key within its section, and Literal the default as TOML.
	Name, Literal string
	// Takes words the type and range.
	Takes string
}

func sections(decls []param.Decl) []section {
	var all []section
	for _, d := range decls {
		sectionName, name, _ := strings.Cut(string(d.Key), ".")
		i := slices.IndexFunc(all, func(s section) bool { return s.Name == sectionName })
		if i < 0 {
			i, all = len(all), append(all, section{Name: sectionName})
		}
		takes := d.Expects()
		switch {
		case d.Choices != nil && d.List:
			takes = "any of " + strings.Join(d.Choices, ", ")
		case d.Choices != nil:
			takes = "one of " + strings.Join(d.Choices, ", ")
		case d.Range != "":
			takes += ", in " + d.Range
		}
		all[i].Params = append(all[i].Params, parameter{d, name, string(d.Default), takes})
	}
	return all
}
