package study

import (
	"io/fs"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/codeid"
	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/stage"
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
