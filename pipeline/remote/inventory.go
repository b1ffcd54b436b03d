package remote

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"example.org/repro/pipeline/cache"
	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
)

// sizes has the size of each of a remote's records or objects.
type sizes map[digest.Hash]int64

// list leaves out whatever is not where repro would have put it.
func (r *Remote) list(ctx context.Context, dir string, pathOf func(digest.Hash) string) (sizes, error) {
	return request(ctx, r, func(ctx context.Context) (sizes, error) {
		files := sizes{}
		return files, r.store.list(ctx, dir, func(name string, size int64) {
			r.watchdog.moved(len(name))
			if hash, err := digest.Parse(path.Base(name)); err == nil && name == pathOf(hash) {
				files[hash] = size
			}
		})
	})
}

func (s sizes) amount() cache.Amount {
	a := cache.Amount{Files: len(s)}
	for _, size := range s {
		a.Bytes += size
	}
	return a
}

// inventory lists the records first, the reverse of the order of writing, so that their objects are listed too.
func (r *Remote) inventory(ctx context.Context) (records, objects sizes, err error) {
	if err = r.connect(ctx); err == nil {
		records, err = r.list(ctx, cache.RecordsPath, cache.RecordPath)
	}
	if err == nil {
		objects, err = r.list(ctx, cache.ObjectsPath, cache.ObjectPath)
	}
	return records, objects, err
}

// Usage measures the remote.
func (r *Remote) Usage(ctx context.Context) (cache.Usage, error) {
	records, objects, err := r.inventory(ctx)
	return cache.Usage{Records: records.amount(), Objects: objects.amount()}, err
}

// Audit reads every record and object, and finds those that are damaged, and the records that lack an object.
func (r *Remote) Audit(ctx context.Context) (cache.Usage, []cache.Problem, error) {
	records, objects, err := r.inventory(ctx)
	if err != nil {
		return cache.Usage{}, nil, err
	}
	var (
		mu       sync.Mutex
		problems []cache.Problem
		group    errgroup.Group
	)
	group.SetLimit(parallel)
	examine := func(name string, check func() error) {
		group.Go(func() error {
			fault := check()
			if !unsound(fault) {
				return fault
			}
			mu.Lock()
			defer mu.Unlock()
			problems = append(problems, cache.Problem{File: name, Problem: fault.Error()})
			return nil
		})
	}
	for key := range records {
		examine(cache.RecordPath(key), func() error { return r.auditRecord(ctx, key, objects) })
	}
	for hash, size := range objects {
		examine(cache.ObjectPath(hash), func() error { return r.auditObject(ctx, manifest.Object{Hash: hash, Size: size}) })
	}
	err = group.Wait()
	slices.SortFunc(problems, func(a, b cache.Problem) int { return strings.Compare(a.File, b.File) })
	return cache.Usage{Records: records.amount(), Objects: objects.amount()}, problems, cmp.Or(r.Err(), err)
}

func (r *Remote) auditRecord(ctx context.Context, key digest.Hash, objects sizes) error {
	record, err := r.record(ctx, key)
	if err != nil {
		return err
	}
	for _, object := range record.Outputs.Objects() {
		if _, listed := objects[object.Hash]; !listed {
			return damage("a result of stage "+record.Action.Stage, fs.ErrNotExist)
		}
	}
	return nil
}

func (r *Remote) auditObject(ctx context.Context, object manifest.Object) error {
	err := cache.ErrDamaged
	if !oversized(object) {
		var release func()
		if release, err = r.hold(ctx, object); err != nil {
			return err
		}
		defer release()
		_, err = r.object(ctx, object)
	}
	if unsound(err) {
		return damage("object "+object.Hash.Short(), err)
	}
	return err
}
