package manifest

import "example.org/repro/pipeline/param"

// Script is a user's own stage: a [[stage]] of the config.
type Script struct {
	Name    string   `toml:"name" json:"name"`
	Command []string `toml:"command" json:"command"`
	// Per is PerSeed or PerSweep, or empty for a stage that runs once at each point.
	Per string `toml:"per,omitempty" json:"per,omitempty"`
	// Dir is the slash-separated folder of the config, which Files and Lock are relative to.
	Dir string `toml:"-" json:"dir"`
	// Files has patterns in a config, and the names that they matched in a manifest.
	Files   []string                `toml:"files" json:"files,omitempty"`
	Inputs  []string                `toml:"inputs" json:"inputs,omitempty"`
	Format  string                  `toml:"format" json:"format,omitempty"`
	Outputs map[string]ScriptOutput `toml:"outputs" json:"outputs,omitempty"`
	// Params has the defaults of the parameters NAME.KEY.
	Params param.Values `toml:"params" json:"params,omitempty"`
	// Env names the variables that are passed on. A manifest has only hashes of their values.
	Env []string `toml:"env" json:"env,omitempty"`
	// Lock is a file, and Version a command, that stands for the program's environment.
	Lock    string   `toml:"lock" json:"lock,omitempty"`
	Version []string `toml:"version" json:"version,omitempty"`
}

// The values of Script.Per.
const (
	PerSeed  = "seed"
	PerSweep = "sweep"
)

// ScriptOutput declares a table that a user's stage writes.
type ScriptOutput struct {
	Key []string `toml:"key" json:"key,omitempty"`
}

// A line of Manifest.Software is "KIND: TEXT". Beside these kinds, "Python" and "R" have the interpreter's version, and
// "local" a package that came from no repository.
const (
	PipPackage    = "pip"     // NAME==VERSION
	CondaPackage  = "conda"   // NAME=VERSION=BUILD
	RPackage      = "renv"    // NAME@VERSION
	VersionOutput = "version" // a line that the version command printed
)
