package study

import (
	"cmp"
	"fmt"
	"io/fs"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/home"
	"example.org/repro/results/archive"
)

// input gives one of the user's files as a run read it: the copy in its archive or in the cache, or else the file
// itself if it is unchanged.
func (s *Study) input(run *stored, path string) ([]byte, error) {
	recorded := run.manifest.Request.Inputs
	hash := cmp.Or(recorded[path], recorded[home.Expand(path)]) // older runs spell the home folder out
	if hash.IsZero() {
		return nil, fmt.Errorf("%s names the file %s, but has no record of it", run.name, path)
	}
	if run.inputs == nil && run.files != nil {
		run.inputs = archive.Inputs(run.files)
	}
	if name, packed := run.inputs[hash]; packed {
		if data, err := fs.ReadFile(run.files, name); err == nil && digest.Of(data) == hash {
			return data, nil
		}
	}
	if run.archived {
		return nil, fmt.Errorf("%s has no intact copy of %s", run.name, path)
	}
	if data, err := s.Cache.Get(hash); err == nil {
		return data, nil
	}
	data, err := pipeline.ReadFile(path)
	if err == nil && digest.Of(data) != hash {
		err = fmt.Errorf("%s has changed since %s read it, and the cache has no copy", path, run.name)
	}
	return data, err
}

// fileSource gives the files of a run that is made again. Only those that the order itself names are taken from this
// machine, even if the run read another file of that name.
func (s *Study) fileSource(from *stored, ordered func(path string) bool) func(path string) ([]byte, error) {
	return func(path string) ([]byte, error) {
		if ordered(path) {
			return pipeline.ReadFile(path)
		}
		return s.input(from, path)
	}
}
