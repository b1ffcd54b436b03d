// Package examples holds the study that `repro init` starts a project with.
package examples

import (
	_ "embed"
	"strings"
)

var (
	//go:embed blocking/repro.toml
	config string
	//go:embed blocking/blocking.py
	python string
	//go:embed blocking/blocking.R
	r string
	//go:embed github/repro.yml
	workflow string
)

// File is one of a project's, by its slash-separated path.
type File struct{ Path, Text string }

// Python is the study of blocking, with its workflow. The config comes first.
func Python() []File { return project(config, File{"blocking.py", python}) }

// R is the same study in R.
func R() []File {
	return project(strings.NewReplacer(`"python3"`, `"Rscript"`, "blocking.py", "blocking.R").Replace(config), File{"blocking.R", r})
}

func project(config string, model File) []File {
	strict := strings.Replace(workflow, "repro check --format", "repro check --strict --format", 1)
	return []File{{"repro.toml", config}, model, {".github/workflows/repro.yml", strict}}
}
