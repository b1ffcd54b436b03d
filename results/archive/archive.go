// Package archive packs a run into one zip file, and reads such a file in place: nothing is ever unpacked to disk.
//
// An archive is an output folder with four additions: project/ has a config and the input files, software/ what users'
// stages ran on, README.txt says how to use it, and SHA256SUMS lists every other file.
package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"

	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/results/folder"
)

const (
	sumsName    = "SHA256SUMS"
	readmeName  = "README.txt"
	softwareDir = "software/"
	projectDir  = "project/"
)

// An archive may unpack to baseBudget bytes, plus budgetPerByte for each of its own.
const (
	baseBudget    = 256 << 20
	budgetPerByte = 50
	maxEntries    = 200_000
)

var errTooLarge = fmt.Errorf("it would unpack to more than the limit of %s plus %d times its size", humanize.IBytes(baseBudget), budgetPerByte)

// Named reports whether a path is an archive's, by its extension.
func Named(path string) bool { return strings.EqualFold(filepath.Ext(path), ".zip") }

// Archive is an open archive.
type Archive struct {
	Manifest *manifest.Manifest
	// Files has the layout of an output folder.
	Files fs.FS

	file *os.File
}

// Open refuses an archive that is too large, or that would not unpack to plain files within one folder.
func Open(path string) (*Archive, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not an archive's file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	a := &Archive{file: file}
	if err := a.read(); err != nil {
		a.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return a, nil
}

// Close releases the file.
func (a *Archive) Close() { _ = a.file.Close() }

func (a *Archive) read() error {
	info, err := a.file.Stat()
	if err != nil {
		return err
	}
	entries, err := zip.NewReader(a.file, info.Size())
	if err != nil {
		return fmt.Errorf("not a zip file, or not all of one: %w", err)
	}
	if err := checkEntries(entries.File, uint64(info.Size())); err != nil {
		return err
	}
	a.Files = entries
	if a.Manifest, err = folder.ReadManifest(a.Files); errors.Is(err, folder.ErrNoRun) {
		// Unpacking an archive and packing it again often puts all within one folder.
		if found, _ := fs.Glob(entries, "*/"+manifest.FileName); len(found) == 1 {
			a.Files, _ = fs.Sub(entries, strings.TrimSuffix(found[0], "/"+manifest.FileName)) // a name that Glob gave is valid
			a.Manifest, err = folder.ReadManifest(a.Files)
		}
	}
	return err
}

// checkEntries can rely on the declared sizes, as the zip reader stops at them.
func checkEntries(entries []*zip.File, size uint64) error {
	if len(entries) > maxEntries {
		return fmt.Errorf("it has more than the limit of %d files", maxEntries)
	}
	budget, seen := baseBudget+budgetPerByte*size, map[string]bool{}
	for _, entry := range entries {
		name := strings.TrimSuffix(entry.Name, "/")
		switch {
		case !portable(name):
			return fmt.Errorf("the path %.200q could lead out of a folder", entry.Name)
		case entry.Mode().Type()&^fs.ModeDir != 0:
			return fmt.Errorf("%.200q is not a plain file", name)
		case seen[name]:
			return fmt.Errorf("%.200q is in it twice", name)
		case entry.UncompressedSize64 > budget:
			return errTooLarge
		}
		budget, seen[name] = budget-entry.UncompressedSize64, true
	}
	return nil
}

// portable reports whether a name stays within a folder on every system, and fits a line of SHA256SUMS.
func portable(name string) bool {
	return fs.ValidPath(name) && name != "." && !strings.ContainsAny(name, "\\:\n\r\x00")
}

// readSums gives the hashes that an archive lists, by name.
func readSums(files fs.FS) (digest.Index, error) {
	data, err := fs.ReadFile(files, sumsName)
	if err != nil {
		return nil, err
	}
	sums := digest.Index{}
	for line := range bytes.Lines(data) {
		text, name, _ := strings.Cut(strings.TrimSuffix(string(line), "\n"), "  ")
		if sums[name], err = digest.Parse(text); err != nil {
			return nil, fmt.Errorf("%s: %w", sumsName, err)
		}
	}
	return sums, nil
}

// Inputs finds the input files in an archive's files, also after they were unpacked. It gives their names by hash.
func Inputs(files fs.FS) map[digest.Hash]string {
	sums, _ := readSums(files) // an output folder has none
	names := map[digest.Hash]string{}
	for name, hash := range sums {
		if strings.HasPrefix(name, projectDir) {
			names[hash] = name
		}
	}
	return names
}
