package study

import (
	"cmp"
	"fmt"
	"io/fs"

	"example.org/repro/golden"
	"example.org/repro/pipeline"
	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/home"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/results/archive"
	"example.org/repro/study/config"
)

// input gives one of the user's files as a run read it: the copy in its archive or in the cache, or else the file
// itself if it is unchanged. A run that follows the project takes the file even if it has changed.
func (s *Study) input(run *stored, path string) ([]byte, error) {
	inputs := run.manifest.Request.Inputs
	hash := cmp.Or(inputs[path], inputs[home.Expand(path)]) // older runs spell the home folder out
	if !run.followsProject() {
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
	}
	data, err := pipeline.ReadFile(path)
	if recorded, unchanged := golden.AsRecorded(data, hash); unchanged {
		return recorded, err
	}
	if err == nil && !run.followsProject() {
		err = fmt.Errorf("%s has changed since %s read it, and the cache has no copy", path, run.name)
	}
	return data, err
}

// Export packs the last run as an archive, and gives its manifest. Unless forced, it replaces no other file.
func (s *Study) Export(file string, force bool) (*manifest.Manifest, error) {
	if !archive.Named(file) {
		return nil, fmt.Errorf("an archive's name ends in .zip, unlike %q", file)
	}
	decls, err := s.program.Params()
	if err != nil {
		return nil, err
	}
	last, err := s.open("")
	if err != nil {
		return nil, err
	}
	defer last.close()
	c := contents(last.manifest, decls, func(path string) ([]byte, error) { return s.input(last, path) })
	c.Files = last.files
	return last.manifest, archive.Write(file, c, force)
}

func contents(m *manifest.Manifest, decls []param.Decl, input func(string) ([]byte, error)) archive.Contents {
	return archive.Contents{Manifest: m, Input: input, Config: func(moved map[string]string) []byte {
		return config.Write(m.Request, decls, moved)
	}}
}
