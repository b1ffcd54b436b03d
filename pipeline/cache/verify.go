package cache

import (
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Problem is a file that no run can use.
type Problem struct {
	File    string `json:"file"`
	Problem string `json:"problem"`
	Removed bool   `json:"removed"`
}

// Audit hashes every file. To repair is to remove the damaged ones: the next run makes again what it needs. A record
// whose objects are gone is sound, and lets their rebuilding be compared with the first result.
func (c *Cache) Audit(repair bool) (Usage, []Problem, error) {
	inv, err := c.inventory()
	if err != nil {
		return Usage{}, nil, err
	}
	var (
		mu       sync.Mutex
		problems []Problem
	)
	// examine passes over a file that gc took after it was listed.
	examine := func(files []file, check func(file) error) error {
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		for _, f := range files {
			group.Go(func() (err error) {
				fault := check(f)
				if fault == nil || StampOf(c.dir, f.name).Size < 0 {
					return nil
				}
				remove := repair && errors.Is(fault, ErrDamaged)
				if remove {
					err = c.remove(f)
				}
				mu.Lock()
				defer mu.Unlock()
				problems = append(problems, Problem{f.name, fault.Error(), remove && err == nil})
				return err
			})
		}
		return group.Wait()
	}
	err = errors.Join(
		examine(inv.records, func(f file) error { _, err := c.Record(f.hash()); return err }),
		examine(inv.objects, func(f file) error { return c.Verify(f.hash()) }),
		examine(inv.runs, func(f file) error { _, err := c.Run(f.base()); return err }),
		examine(inv.memos, func(f file) error { _, err := c.readSealed(f.name); return err }),
		examine(inv.folders, func(f file) error { _, err := c.readFolder(f.name); return err }))
	slices.SortFunc(problems, func(a, b Problem) int { return strings.Compare(a.File, b.File) })
	return inv.usage(), problems, err
}
