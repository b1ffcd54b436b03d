package script

import (
	"archive/zip"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/cache"
	"example.org/repro/pipeline/manifest"
)

// What repro writes must stay out of keys, or each run would outdate the next. It can have any name.

// runIn gives the run that a folder holds, or nil.
func runIn(dir string) *manifest.Manifest {
	name := filepath.Join(dir, manifest.FileName)
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := pipeline.ReadFile(name)
	m, _ := manifest.Decode(data)
	return m
}

// isProduct reports whether a folder is an output folder, a golden set, an unpacked archive, a cache or a remote.
func isProduct(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, cache.FormatPath))
	return err == nil || runIn(dir) != nil
}

// isArchive reports whether a plain file is one that `repro export` wrote.
func isArchive(name string) bool {
	archive, err := zip.OpenReader(name)
	if err != nil {
		return false
	}
	defer archive.Close()
	return !slices.ContainsFunc([]string{manifest.FileName, "SHA256SUMS", "project"}, func(part string) bool {
		_, err := fs.Stat(archive, part)
		return err != nil
	})
}

// withoutProducts is a folder whose listings lack repro's own folders. They can still be reached by name.
type withoutProducts struct {
	fs.StatFS
	dir string
}

func (f withoutProducts) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(f.StatFS, name)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		return !e.Type().IsRegular() && isProduct(filepath.Join(f.dir, name, e.Name()))
	}), err
}
