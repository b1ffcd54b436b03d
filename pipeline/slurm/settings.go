// Package slurm submits the shards of a run as one job array.
package slurm

// Settings is the [slurm] section of a config.
type Settings struct {
	Partition string `toml:"partition"`
	Account   string `toml:"account"`
	Time      string `toml:"time"`
	Memory    string `toml:"memory"`
	// MaxArray caps the number of tasks in the array.
	MaxArray int `toml:"max_array"`
	// Options are passed to sbatch as they are.
	Options []string `toml:"options"`
}
