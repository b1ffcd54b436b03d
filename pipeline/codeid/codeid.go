// Package codeid derives a stage's code identity from its sources, so that no one has to keep a version number.
package codeid

import (
	"fmt"
	"io/fs"
	"maps"
	"strings"

	"golang.org/x/mod/modfile"

	"example.org/repro/pipeline/digest"
)

// Module is the source of a Go module. It is not safe for concurrent use.
type Module struct {
	sources  fs.FS
	path     string
	versions map[string]string // of the other modules, by path
	closures map[string]digest.Index
	scanned  map[string]scanned // by folder
	// learned is set once a package was scanned rather than recalled.
	learned bool
}

// Open reads go.mod at the root of sources.
func Open(sources fs.FS) (*Module, error) {
	data, err := fs.ReadFile(sources, "go.mod")
	if err != nil {
		return nil, fmt.Errorf("code identity: %w", err)
	}
	mod, err := modfile.Parse("go.mod", data, nil)
	if err != nil {
		return nil, fmt.Errorf("code identity: %w", err)
	}
	m := &Module{sources, mod.Module.Mod.Path, map[string]string{}, map[string]digest.Index{}, map[string]scanned{}, false}
	for _, r := range mod.Require {
		m.versions[r.Mod.Path] = r.Mod.Version
	}
	for _, r := range mod.Replace {
		m.versions[r.Old.Path] += " => " + r.New.String()
	}
	return m, nil
}

// Identity hashes a package of the module and each package of it that it imports, at any depth and on any platform,
// by folder; and the version of each other module that those import, by module path. The caller must not change it.
func (m *Module) Identity(importPath string) (digest.Index, error) {
	if identity, known := m.closures[importPath]; known {
		return identity, nil
	}
	dir, own := strings.CutPrefix(importPath, m.path+"/")
	if !own {
		return m.foreign(importPath)
	}
	hash, imports, err := m.hashPackage(dir)
	if err != nil {
		return nil, fmt.Errorf("code identity of %s: %w", importPath, err)
	}
	identity := digest.Index{dir: hash}
	m.closures[importPath] = identity
	for _, imported := range imports {
		below, err := m.Identity(imported)
		if err != nil {
			return nil, err
		}
		maps.Copy(identity, below)
	}
	return identity, nil
}

func (m *Module) hashPackage(dir string) (hash digest.Hash, imports []string, err error) {
	found, known := m.scanned[dir]
	if !known {
		if found, err = scan(m.sources, dir); err != nil {
			return hash, nil, err
		}
		m.scanned[dir], m.learned = found, true
	}
	hash, err = found.hash(m.sources, dir)
	return hash, found.Imports, err
}

// foreign leaves out the standard library: results must not depend on the Go release, or no cache could be shared.
func (m *Module) foreign(importPath string) (digest.Index, error) {
	if host, _, _ := strings.Cut(importPath, "/"); !strings.Contains(host, ".") {
		return nil, nil
	}
	for module := importPath; module != ""; module = module[:max(strings.LastIndexByte(module, '/'), 0)] {
		if version, required := m.versions[module]; required {
			return digest.Index{module: digest.Of([]byte(version))}, nil
		}
	}
	return nil, fmt.Errorf("code identity: no module in go.mod provides %s", importPath)
}
