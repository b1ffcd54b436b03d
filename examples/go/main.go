// Command walk is repro with a model of its own. It has all of repro's commands:
//
//	go mod tidy
//	go run . all --seeds 1-10
package main

import (
	"embed"
	"os"

	"example.org/repro/cli"
	"example.org/repro/stages"
	"example.org/repro/study"
)

// An edit to these files reruns the stages that they hold.
//
//go:embed go.mod *.go
var sources embed.FS

func main() {
	os.Exit(cli.Main(os.Args, study.Program{Sources: sources, Models: stages.Models{model}}))
}
