package cache

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
)

// The mark of a key that gave two results is a file of its own. No later record, download or cleaning removes it.

func unstablePath(key digest.Hash) string { return unstableDir + "/" + key.String() }

// UnknownTables stands for the tables of a mark that names none.
const UnknownTables = "result"

// MarkUnstable notes that a key has given two results for these tables, if they are known.
func (c *Cache) MarkUnstable(key digest.Hash, tables []string) error {
	return c.write(unstablePath(key), seal([]byte(strings.Join(tables, "\n"))))
}

// Unstable names the tables for which a key has given two results, or is nil. A damaged mark still counts.
func (c *Cache) Unstable(key digest.Hash) []string {
	if _, err := os.Stat(c.path(unstablePath(key))); err != nil {
		return nil
	}
	tables, _ := c.readSealed(unstablePath(key))
	return strings.Split(cmp.Or(string(tables), UnknownTables), "\n")
}

// differingTables ignores files: a figure's bytes may depend on the machine that drew it.
func differingTables(a, b manifest.Outputs) []string {
	var names []string
	for _, object := range slices.Concat(a.Tables, b.Tables) {
		inA, _ := a.Table(object.Name)
		inB, _ := b.Table(object.Name)
		if inA != inB && !slices.Contains(names, object.Name) {
			names = append(names, object.Name)
		}
	}
	return names
}
