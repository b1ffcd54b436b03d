package cache

import (
	"crypto/rand"

	"example.org/repro/pipeline/digest"
)

// A remote has a cache's layout, so a folder can serve as either.
const (
	// FormatPath is the file that holds the Format.
	FormatPath = formatFile
	// ObjectsPath and RecordsPath are the folders of ObjectPath and RecordPath.
	ObjectsPath = objectsDir
	RecordsPath = actionsDir
)

// TempPath is a new name for a file that is being written. If its writer dies, gc removes it.
func TempPath() string { return tempDir + "/" + tempPrefix + rand.Text() }

// Keys lists the action records.
func (c *Cache) Keys() ([]digest.Hash, error) {
	files, err := c.list(actionsDir)
	keys := make([]digest.Hash, len(files))
	for i, f := range files {
		keys[i] = f.hash()
	}
	return keys, err
}
