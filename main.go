// Command repro reproduces an N400 reading network and ARTphone as a cached, checked pipeline.
package main

import (
	"embed"
	"os"

	"example.org/repro/cli"
	"example.org/repro/golden"
	"example.org/repro/stages"
	"example.org/repro/stages/artphone"
	"example.org/repro/stages/cheyette"
	"example.org/repro/stages/n400"
	"example.org/repro/study"
)

// sources is what code identity is derived from, so that it is always that of the running binary.
//
//go:embed go.mod pipeline results simkernel stages
var sources embed.FS

var models = stages.Models{n400.Model, artphone.Model, cheyette.Model}

//go:generate sh -c "for page in parameters tables claims; do go run . reference ${DOLLAR}page > docs/${DOLLAR}page.md; done"

func main() {
	os.Exit(cli.Main(os.Args, study.Program{Sources: sources, Models: models, Golden: golden.BuiltIn}))
}
