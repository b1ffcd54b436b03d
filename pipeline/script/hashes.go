package script

import (
	"io/fs"
	"os"
	"sync"
	"time"

	"example.org/repro/pipeline/digest"
)

// fileHashes reads a file once in a run, however many tasks ask whether it has changed.
type fileHashes struct{ known sync.Map }

type hashedFile struct {
	info fs.FileInfo
	hash digest.Hash
}

// clockStep is the coarsest that a file system keeps times. A file younger than this could change under the same time.
const clockStep = 2 * time.Second

func (h *fileHashes) of(name string, info fs.FileInfo) (digest.Hash, error) {
	if entry, found := h.known.Load(name); found {
		if was := entry.(hashedFile); os.SameFile(was.info, info) && was.info.Size() == info.Size() && was.info.ModTime().Equal(info.ModTime()) {
			return was.hash, nil
		}
	}
	settled := time.Since(info.ModTime()) > clockStep
	hash, err := digest.OfFile(os.Open(name))
	if err == nil && settled {
		h.known.Store(name, hashedFile{info, hash})
	}
	return hash, err
}
