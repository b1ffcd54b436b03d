package study

import (
	"fmt"
	"io/fs"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/digest"
	"example.org/repro/results/archive"
)

// Input gives one of the user's files as a run read it: the copy in its archive or in the cache, or else the file
// itself if it is unchanged.
func (w *Workspace) Input(s *Stored, path string) ([]byte, error) {
	hash := s.Manifest.Request.Inputs[path]
	if s.inputs == nil && s.files != nil {
		s.inputs = archive.Inputs(s.files)
	}
	if name, packed := s.inputs[hash]; packed {
		if data, err := fs.ReadFile(s.files, name); err == nil && digest.Of(data) == hash {
			return data, nil
		}
	}
	if s.archived {
		return nil, fmt.Errorf("%s has no intact copy of %s", s.Name, path)
	}
	if data, err := w.Cache.Get(hash); err == nil {
		return data, nil
	}
	data, err := pipeline.ReadFile(path)
	if err == nil && digest.Of(data) != hash {
		err = fmt.Errorf("%s has changed since %s read it, and the cache has no copy", path, s.Name)
	}
	return data, err
}

// fileSource gives the files of a run that is made again. Only those that the user's own flags name are taken from
// this machine, even if the run read another file of that name.
func (w *Workspace) fileSource(from *Stored, flagged func(path string) bool) func(path string) ([]byte, error) {
	return func(path string) ([]byte, error) {
		if flagged(path) {
			return pipeline.ReadFile(path)
		}
		if _, read := from.Manifest.Request.Inputs[path]; !read {
			return nil, fmt.Errorf("%s names the file %s, but has no record of it", from.Name, path)
		}
		return w.Input(from, path)
	}
}
