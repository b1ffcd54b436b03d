package script

import (
	"io/fs"
	"os"
	"sync"
	"time"

	"example.org/repro/pipeline/cache"
	"example.org/repro/pipeline/digest"
)

// fileHashes reads a file once in a run, however many tasks ask whether it has changed.
type fileHashes struct {
	known sync.Map
	// memos, if set, keeps hashes from run to run.
	memos *cache.Cache
}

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

// remember gives what an earlier run computed for a key, or else computes it and, if it is settled, keeps it.
func (h *fileHashes) remember(key digest.Hash, settled bool, compute func() ([]byte, error)) ([]byte, error) {
	if h.memos == nil || !settled {
		return compute()
	}
	if memo := h.memos.Memo(key); memo != nil {
		return memo, nil
	}
	memo, err := compute()
	if err == nil {
		h.memos.PutMemo(key, memo)
	}
	return memo, err
}
