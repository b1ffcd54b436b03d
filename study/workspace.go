package study

import (
	"sync"

	"github.com/rs/zerolog"

	"example.org/repro/pipeline/cache"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/results/folder"
)

// Workspace is the folders that a command works with.
type Workspace struct {
	Cache *cache.Cache
	Out   string
	// Golden is the folder given with --golden, or empty.
	Golden string
	// Jobs is how many files may be written at once.
	Jobs int
	Log  *zerolog.Logger

	earlierOnce sync.Once
	earlier     *manifest.Manifest
}

// Earlier is the run that reasons are told against: the one in the output folder, else the cache's latest, else nil.
func (w *Workspace) Earlier() *manifest.Manifest {
	w.earlierOnce.Do(func() {
		if view, err := folder.Open(w.Out); err == nil {
			w.earlier = view.Manifest
			view.Close()
		} else if runs, _ := w.Cache.Runs(); len(runs) > 0 {
			w.earlier, _ = w.Cache.Run(runs[0].ID) // reasons can do without
		}
	})
	return w.earlier
}
