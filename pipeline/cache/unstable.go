package cache

import (
	"errors"
	"io/fs"
	"strings"

	"example.org/repro/pipeline/digest"
)

// The mark of a key that gave two results is a file of its own. No later record, download or cleaning removes it.

func unstablePath(key digest.Hash) string { return unstableDir + "/" + key.String() }

// MarkUnstable notes that a key has given two results for these tables.
func (c *Cache) MarkUnstable(key digest.Hash, tables []string) error {
	return c.write(unstablePath(key), seal([]byte(strings.Join(tables, "\n"))))
}

// Unstable names the tables for which a key has given two results. A damaged mark still counts.
func (c *Cache) Unstable(key digest.Hash) []string {
	tables, err := c.readSealed(unstablePath(key))
	switch {
	case errors.Is(err, ErrDamaged), errors.Is(err, fs.ErrPermission):
		return []string{"table"}
	case err != nil:
		return nil
	}
	return strings.Split(string(tables), "\n")
}
