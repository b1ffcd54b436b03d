package cache

import "example.org/repro/pipeline/digest"

// A memo only saves time, so one that cannot be read or written is no error.

func memoPath(key digest.Hash) string { return memosDir + "/" + key.String() }

// Memo is nil if none is intact.
func (c *Cache) Memo(key digest.Hash) []byte {
	memo, _ := c.readSealed(memoPath(key))
	return memo
}

// PutMemo stores a memo.
func (c *Cache) PutMemo(key digest.Hash, memo []byte) { _ = c.write(memoPath(key), seal(memo)) }
