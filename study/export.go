package study

import (
	"fmt"

	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/results/archive"
	"example.org/repro/study/config"
)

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
