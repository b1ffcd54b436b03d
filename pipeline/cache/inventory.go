package cache

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"regexp"
	"time"

	"example.org/repro/pipeline/digest"
)

// file is one that repro wrote.
type file struct {
	name string // slash-separated, within the cache
	size int64
	used time.Time
}

func (f file) base() string { return path.Base(f.name) }

// hash is the name of an object or a record.
func (f file) hash() digest.Hash {
	hash, _ := digest.Parse(f.base()) // list has vetted it
	return hash
}

// ownNames matches the paths that repro gives to files. Whatever else lies in the cache's folder is left alone.
const ownNames = `^((objects|actions)/[0-9a-f]{2}/[0-9a-f]{64}|(folders|memos)/[0-9a-f]{64}|runs/[0-9a-f]{12}|tmp/repro-[A-Z2-7]{26})$`

// list finds repro's files in one of the cache's subfolders.
func (c *Cache) list(dir string) ([]file, error) {
	own := regexp.MustCompile(ownNames)
	var files []file
	err := fs.WalkDir(os.DirFS(c.dir), dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && own.MatchString(name) {
			var info fs.FileInfo
			if info, err = entry.Info(); err == nil {
				files = append(files, file{name, info.Size(), info.ModTime()})
			}
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
	return files, err
}

type inventory struct{ runs, records, objects, folders, memos, temps []file }

// inventory lists what refers before what is referred to, the reverse of the order of writing. So a listed record's
// objects are listed too.
func (c *Cache) inventory() (inv inventory, err error) {
	list := func(dir string) []file {
		files, listErr := c.list(dir)
		err = errors.Join(err, listErr)
		return files
	}
	inv = inventory{list(runsDir), list(actionsDir), list(objectsDir), list(foldersDir), list(memosDir), list(tempDir)}
	return inv, err
}

// Amount is a number of files and their size.
type Amount struct {
	Files int   `json:"files"`
	Bytes int64 `json:"bytes"`
}

// Usage is what a cache holds, or what was taken from it.
type Usage struct {
	Runs    Amount `json:"runs"`
	Records Amount `json:"records"`
	Objects Amount `json:"objects"`
	// Other has the records of output folders, memos and temporary files.
	Other Amount `json:"other"`
}

// Bytes is the total size.
func (u Usage) Bytes() int64 { return u.Runs.Bytes + u.Records.Bytes + u.Objects.Bytes + u.Other.Bytes }

func (inv inventory) usage() Usage {
	sum := func(lists ...[]file) (a Amount) {
		for _, files := range lists {
			for _, f := range files {
				a.Files++
				a.Bytes += f.size
			}
		}
		return a
	}
	return Usage{sum(inv.runs), sum(inv.records), sum(inv.objects), sum(inv.folders, inv.memos, inv.temps)}
}

// Usage measures the cache.
func (c *Cache) Usage() (Usage, error) {
	inv, err := c.inventory()
	return inv.usage(), err
}

func (c *Cache) remove(f file) error {
	if err := os.Remove(c.path(f.name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
