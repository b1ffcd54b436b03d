package script

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
)

// maxOutsideBytes is the most that is hashed for the command, one parameter or one variable.
const maxOutsideBytes = 1 << 30

// namedData starts the fingerprint's names for outside data. They hold no path, which may be private.
const namedData = "the data that "

// told gives the texts by which a script can be told of data outside its scratch folder, under the fingerprint's names.
func told(s manifest.Script, params param.Values) map[string][]string {
	texts := map[string][]string{}
	add := func(source string, words ...string) { texts[namedData+source+" names"] = words }
	add("the command", s.Command[1:]...)
	for key, value := range params {
		words := []string{value.String()}
		_ = json.Unmarshal([]byte(value), &words) // a list of texts replaces it
		add(s.Name+"."+string(key), words...)
	}
	language := interpreterOf(s.Command[0])
	for _, name := range s.Env {
		if language == nil || !slices.Contains(language.libraries, name) {
			add("$"+name, os.Getenv(name))
		}
	}
	return texts
}

// outsideData hashes the data that the texts name. If some of it cannot be hashed, it also says why the stage must always run.
func (e *environment) outsideData(ctx context.Context, s manifest.Script, texts map[string][]string) (hashes digest.Index, volatile string) {
	hashes = digest.Index{}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		hash, err := e.hashMentioned(ctx, s, texts[name])
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			err = failed.Err
		}
		if err != nil {
			return hashes, fmt.Sprintf("it always runs, as a change to %s would go unnoticed: %v", name, err)
		}
		if !hash.IsZero() {
			hashes[name] = hash
		}
	}
	return hashes, ""
}

func (e *environment) hashMentioned(ctx context.Context, s manifest.Script, texts []string) (digest.Hash, error) {
	w := &dataWalk{ctx: ctx, files: map[string]fs.FileInfo{}}
	w.project, _ = os.Stat(s.Dir)
	for _, text := range texts {
		paths, network := mentions(text, e.variables, s.Version)
		if network {
			return digest.Hash{}, errors.New("it lies on a network")
		}
		for _, name := range paths {
			if err := w.visit(name, nil); err != nil {
				return digest.Hash{}, err
			}
		}
	}
	if len(w.files) == 0 {
		return digest.Hash{}, nil
	}
	var listing []byte
	for _, name := range slices.Sorted(maps.Keys(w.files)) {
		var hash digest.Hash
		if info := w.files[name]; info.Mode().IsRegular() {
			var err error
			if hash, err = e.hashes.of(name, info); err != nil {
				return hash, err
			}
		}
		listing = fmt.Appendf(listing, "%q %s\n", name, hash)
	}
	return digest.Of(listing), nil
}

// dataWalk lists files and folders before any is read, so that too much data is found out quickly.
type dataWalk struct {
	ctx     context.Context
	project fs.FileInfo
	files   map[string]fs.FileInfo
	bytes   int64
}

func (w *dataWalk) visit(name string, above []fs.FileInfo) error {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist) || w.files[name] != nil:
		return nil
	case err != nil:
		return err
	case info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0:
		return errors.New("it has a pipe or a socket")
	case os.SameFile(info, w.project):
		return errors.New("it holds the project itself; list what the stage needs in `files`")
	}
	w.files[name] = info
	if w.bytes += info.Size(); w.bytes > maxOutsideBytes || len(w.files) > MaxFiles {
		return fmt.Errorf("it is more than %d files or %s", MaxFiles, humanize.IBytes(maxOutsideBytes))
	}
	if !info.IsDir() || slices.ContainsFunc(above, func(a fs.FileInfo) bool { return os.SameFile(a, info) }) {
		return nil
	}
	entries, err := os.ReadDir(name)
	for _, entry := range entries {
		if err == nil && entry.Name() != bytecodeDir && !strings.EqualFold(entry.Name(), ".git") {
			err = w.visit(filepath.Join(name, entry.Name()), append(above, info))
		}
	}
	return errors.Join(err, w.ctx.Err())
}
