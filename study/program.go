package study

import (
	"io/fs"
	"runtime"
	"runtime/debug"
	"time"

	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/simkernel/isa"
	"example.org/repro/stages"
)

// Program is what a binary brings with it.
type Program struct {
	// Sources has go.mod and the packages of the stages. Code identity is derived from it.
	Sources fs.FS
	Models  stages.Models
	// Golden, if set, is the golden set for a project that has none of its own.
	Golden fs.FS
}

// Params declares the parameters of all the program's stages.
func (p Program) Params() ([]param.Decl, error) {
	compiled, err := p.Models.Compile(nil) // sources are not read until a stage is planned
	return compiled.Params(), err
}

// version is set by the release script, and names the commit. Otherwise the go command's own stamp is used.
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

func provenance(m *manifest.Manifest, started time.Time) *manifest.Provenance {
	// Flags would not do: they add to whatever the config and the input files say by then.
	command := "repro all --from " + m.ID
	if len(m.Request.Scripts) > 0 {
		command += " --allow-commands"
	}
	return &manifest.Provenance{
		Command: command, Build: Build(), Platform: Platform, Kernel: isa.Active().String(),
		Started: started.UTC().Truncate(time.Second), Finished: time.Now().UTC().Truncate(time.Second),
	}
}
