package codeid

import (
	"crypto/sha256"
	"encoding/json"
	"io"
	"io/fs"

	"example.org/repro/pipeline/digest"
)

// Memos keeps what was found in sources, by their hash. It may forget.
type Memos interface {
	Memo(key digest.Hash) []byte
	PutMemo(key digest.Hash, memo []byte)
}

// Recall spares m the scanning of sources that were scanned before, which takes ten times as long as hashing their
// bytes. Those bytes include the scanner's own. Calling keep stores whatever m has had to scan since.
func (m *Module) Recall(memos Memos) (keep func(), err error) {
	sum, buffer := sha256.New(), make([]byte, 32<<10)
	err = fs.WalkDir(m.sources, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !compiled(entry.Name()) {
			return err
		}
		file, err := m.sources.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		_, _ = io.WriteString(sum, "\x00"+name+"\x00") // source files have no NUL
		_, err = io.CopyBuffer(sum, file, buffer)
		return err
	})
	key, recalled := digest.Hash(sum.Sum(nil)), map[string]scanned{}
	if json.Unmarshal(memos.Memo(key), &recalled) == nil && recalled != nil {
		m.scanned = recalled
	}
	return func() {
		if m.learned {
			memo, _ := json.Marshal(m.scanned) // strings and hashes cannot fail
			memos.PutMemo(key, memo)
		}
	}, err
}
