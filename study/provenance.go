package study

import (
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/script"
	"example.org/repro/simkernel/isa"
	"example.org/repro/study/config"
)

// version is set by the release script. Otherwise the go command's own stamp is used.
var version string

// Build names this binary's version and compiler.
func Build() string {
	name := version
	if info, ok := debug.ReadBuildInfo(); ok && name == "" {
		name = info.Main.Version
	}
	return name + ", " + runtime.Version()
}

// Platform is the system and processor that this binary runs on.
const Platform = runtime.GOOS + "/" + runtime.GOARCH

func provenance(g *pipeline.Graph, started time.Time) *manifest.Provenance {
	return &manifest.Provenance{
		Command: command(g), Build: Build(), Platform: Platform, Kernel: isa.Active().String(),
		Started: started.UTC().Truncate(time.Second), Finished: time.Now().UTC().Truncate(time.Second),
	}
}

// command makes the run again in a folder without a config. What flags cannot say comes from the manifest.
func command(g *pipeline.Graph) string {
	r, verb := g.Request, []string{"repro", "all"}
	switch {
	case len(r.Scripts) > 0:
		return "repro all --from " + manifest.FileName + " --allow-commands"
	case config.HasReadings(r):
		return "repro all --from " + manifest.FileName
	case len(r.Stages) > 0:
		verb = slices.Concat([]string{"repro", "run"}, r.Stages)
	case len(r.Points) > 0:
		verb = []string{"repro", "sweep"}
	}
	return script.CommandLine(append(verb, config.Flags(r, g.Stages.Params())...))
}
