package study

import (
	"io/fs"
	"runtime"
	"runtime/debug"
	"time"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/codeid"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/stage"
	"example.org/repro/simkernel/isa"
	"example.org/repro/stages"
)

// Program is what a binary brings with it.
type Program struct {
	// Sources has go.mod and the packages of the stages. Code identity is derived from it.
	Sources fs.FS
	// Golden, if set, is the golden set for a project that has none of its own.
	Golden fs.FS
}

// Stages lists the stages that are written in Go.
func (p Program) Stages() []stage.Stage { return stages.All() }

func (p Program) compile(module *codeid.Module) (pipeline.Stages, error) { return stages.Model(module) }

// readings is the config of the robustness study.
func (p Program) readings() []byte { return stages.Robustness }

// Params declares the parameters of the program's stages.
func (p Program) Params() ([]param.Decl, error) {
	compiled, err := p.compile(nil) // sources are not read until a stage is planned
	return compiled.Params(), err
}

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
