package folder

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
)

// claims has the names that belong to a folder's old run, each with the contents that repro is known to have written.
// Any other content under such a name is the user's work.
type claims map[string][]digest.Hash

func (c claims) add(name string, hashes ...digest.Hash) { c[name] = append(c[name], hashes...) }

// owns reports whether a file with this name and content may be replaced or removed.
func (c claims) owns(name string, content digest.Hash) bool {
	return !content.IsZero() && slices.Contains(c[name], content)
}

// readClaims asks two witnesses. The ledger knows the files even if the manifest was edited or removed; the manifest
// knows them after a clone or a pull. The manifest is nil if there is none to read.
func readClaims(root *os.Root) (claims, *manifest.Manifest, error) {
	c := claims{}
	ledger, _ := readPlan(root, ledgerFile)
	for _, name := range ledger.Files {
		c.add(name, ledger.Hashes[name])
	}
	data, _ := root.ReadFile(manifest.FileName)
	old, err := manifest.Decode(data)
	if errors.Is(err, manifest.ErrNewer) {
		return c, nil, err
	} else if err != nil {
		c.addSpoilt(root, data)
		return c, nil, nil //nolint:nilerr // an unreadable manifest claims less, and that is all
	}
	for name, hash := range old.Hashes() {
		c.add(name, hash)
	}
	// No hash vouches for a golden manifest that came through git, nor for one whose ledger has only names.
	c.add(manifest.FileName)
	if unhashed := old.Provenance == nil || ledger.Files != nil && ledger.Hashes == nil; unhashed && looksUnedited(*old, data) {
		c.add(manifest.FileName, digest.Of(data))
	}
	return c, old, nil
}

// looksUnedited reports whether repro would write m as data, but for git's line ends.
func looksUnedited(m manifest.Manifest, data []byte) bool {
	if m.ID != "" && m.Identify() != nil {
		return false
	}
	encoded, err := m.Encode()
	return err == nil && bytes.Equal(encoded, bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")))
}

// addSpoilt reads what it can from a manifest that an edit or a merge conflict has made invalid.
func (c claims) addSpoilt(root *os.Root, data []byte) {
	has := func(text string) bool { return bytes.Contains(data, []byte(text)) }
	if !has(`"request":`) || !has(`"instances":`) {
		return // someone else's file
	}
	if c.add(manifest.FileName); has("\n<<<<<<< ") {
		c.add(manifest.FileName, digest.Of(data)) // git has both sides
	}
	tables, _ := fs.Glob(root.FS(), manifest.TablePath("*"))
	for _, name := range tables {
		if !has(fmt.Sprintf(`"name": %q`, manifest.TableName(name))) {
			continue
		}
		c.add(name)
		if content, _ := contentOf(root, name); has(content.String()) {
			c.add(name, content)
		}
	}
}

// claimsFor is readClaims for a writer, who may replace only a run of its own kind.
func claimsFor(root *os.Root, golden bool) (claims, error) {
	c, old, err := readClaims(root)
	switch {
	case old != nil && old.Provenance == nil && !golden:
		return nil, errors.New("it holds a golden set, which only `repro golden update` replaces; choose another --out")
	case old != nil && old.Provenance != nil && golden:
		return nil, errors.New("it is the output folder of a run; choose another --golden")
	}
	return c, err
}

// contentOf gives the zero hash for what repro cannot have left there: a link, a folder, or a file that it cannot read.
func contentOf(root *os.Root, name string) (digest.Hash, error) {
	info, err := root.Lstat(name)
	if err != nil || !info.Mode().IsRegular() {
		return digest.Hash{}, err
	}
	content, err := digest.OfFile(root.Open(name))
	if errors.Is(err, fs.ErrPermission) {
		return digest.Hash{}, nil
	}
	return content, err
}

func errForeign(name string) error {
	return fmt.Errorf("repro did not write the %s that is there, and will not replace it; move it, or choose another folder", name)
}
