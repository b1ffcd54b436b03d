package archive

import (
	"archive/zip"
	"bytes"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
)

//go:embed README.txt
var readme string

// Contents is what goes into an archive.
type Contents struct {
	Manifest *manifest.Manifest
	// Files is the run's folder.
	Files fs.FS
	// Input gives one of the files that the run read.
	Input func(path string) ([]byte, error)
	// Config gives a config for the run, if its input files have these new paths.
	Config func(moved map[string]string) []byte
}

// Write makes the archive appear whole or not at all. The same contents give the same bytes. Unless forced, it replaces
// nothing but an intact archive of the same run.
func Write(file string, c Contents, force bool) error {
	if _, err := os.Lstat(file); err == nil && !force && !holds(file, c.Manifest.ID) {
		return fmt.Errorf("%s exists, and is not an archive of this run; choose another name, or replace it with --force", file)
	}
	temp := filepath.Join(filepath.Dir(file), ".repro-"+rand.Text())
	defer os.Remove(temp)
	err := c.writeFile(temp, zip.Deflate)
	if errors.Is(err, errTooLarge) { // it shrank so far that a reader would take it for a bomb
		err = c.writeFile(temp, zip.Store)
	}
	if err == nil {
		err = os.Rename(temp, file)
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == temp {
		err = failed.Err
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", file, err)
	}
	return nil
}

func holds(file, run string) bool {
	a, err := Open(file)
	if err != nil {
		return false
	}
	defer a.Close()
	_, problems := a.Verify()
	return run != "" && a.Manifest.ID == run && len(problems) == 0
}

func (c Contents) writeFile(name string, method uint16) error {
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	w := &writer{zip: zip.NewWriter(file), method: method}
	if err = errors.Join(c.write(w), w.zip.Close(), file.Sync(), file.Close()); err != nil {
		return err
	}
	written, err := Open(name)
	if err == nil {
		written.Close()
	}
	return err
}

func (c Contents) write(w *writer) error {
	m := c.Manifest
	encoded, err := m.Encode()
	if err != nil {
		return err
	}
	w.add(readmeName, strings.NewReader(readme))
	w.add(manifest.FileName, bytes.NewReader(encoded))

	lists := softwareLists(m.Software)
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		w.add(name, bytes.NewReader(lists[name]))
	}

	moved, configName := layOut(m.Request)
	w.add(projectDir+configName, bytes.NewReader(c.Config(moved)))
	added := map[string]bool{}
	for _, input := range slices.Sorted(maps.Keys(moved)) {
		data, err := c.Input(input)
		if err != nil {
			return err
		}
		if name := moved[input]; !added[name] {
			added[name] = true
			w.add(projectDir+name, bytes.NewReader(data))
		}
	}

	recorded := m.Hashes()
	for _, name := range m.Paths() {
		file, err := c.Files.Open(name)
		if err != nil {
			return err
		}
		hash := w.add(name, file)
		if file.Close(); w.err == nil && hash != recorded[name] {
			return fmt.Errorf("%s is not the file that the run wrote; running it again restores it", name)
		}
	}
	w.add(sumsName, strings.NewReader(w.sums.String()))
	return w.err
}

// softwareLists sorts each stage's software into the files that installers read, and a file for the rest.
func softwareLists(software map[string][]string) map[string][]byte {
	installable := map[string]string{
		manifest.PipPackage: "requirements.txt", manifest.CondaPackage: "conda.txt", manifest.RPackage: "r-packages.txt",
	}
	lists := map[string][]byte{}
	for stage, lines := range software {
		for _, line := range lines {
			kind, text, _ := strings.Cut(line, ": ")
			file := installable[kind]
			if file == "" {
				file, text = "versions.txt", line
			}
			name := softwareDir + stage + "/" + file
			lists[name] = fmt.Appendln(lists[name], text)
		}
	}
	return lists
}

// layOut finds the input files a place beside the config. They keep their paths from the old config if they lay below it.
func layOut(r manifest.Request) (moved map[string]string, configName string) {
	moved, base := map[string]string{}, ""
	if len(r.Scripts) > 0 && r.Scripts[0].Dir != "." {
		base = r.Scripts[0].Dir + "/"
	}
	taken := map[string]bool{}
	for input, hash := range r.Inputs {
		name, below := strings.CutPrefix(input, base)
		if !below || !portable(name) {
			if name = path.Base(input); !portable(name) {
				name = "file"
			}
			name = "inputs/" + hash.Short() + "/" + name
		}
		moved[input], taken[name] = name, true
	}
	for configName = "repro.toml"; taken[configName]; {
		configName = "exported-" + configName
	}
	return moved, configName
}

// writer adds files until its first error, and lists their hashes.
type writer struct {
	zip    *zip.Writer
	method uint16
	sums   strings.Builder
	err    error
}

func (w *writer) add(name string, content io.Reader) (hash digest.Hash) {
	if w.err != nil {
		return hash
	}
	header := &zip.FileHeader{Name: name, Method: w.method, Modified: time.Date(2000, 1, 1, 12, 0, 0, 0, time.UTC)}
	header.SetMode(0o644)
	var entry io.Writer
	if entry, w.err = w.zip.CreateHeader(header); w.err == nil {
		hash, _, w.err = digest.Copy(entry, content)
		fmt.Fprintf(&w.sums, "%s  %s\n", hash, name)
	}
	return hash
}
