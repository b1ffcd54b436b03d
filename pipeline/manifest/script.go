package manifest

// Script is a user's own stage: a [[stage]] of the config.
type Script struct {
	Name    string   `toml:"name" json:"name"`
	Command []string `toml:"command" json:"command"`
	// Dir is the slash-separated folder of the config, which Files are relative to.
	Dir     string                  `toml:"-" json:"dir"`
	Files   []string                `toml:"files" json:"files,omitempty"`
	Inputs  []string                `toml:"inputs" json:"inputs,omitempty"`
	Outputs map[string]ScriptOutput `toml:"outputs" json:"outputs,omitempty"`
}

// ScriptOutput declares a table that a user's stage writes.
type ScriptOutput struct {
	Key []string `toml:"key" json:"key,omitempty"`
}
