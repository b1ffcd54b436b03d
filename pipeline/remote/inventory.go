package remote

import (
	"cmp"
	"context"
	"io/fs"

	"example.org/repro/pipeline/cache"
	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
)

// inventory lists the records first, the reverse of the order of writing, so that their objects are listed too. It
// leaves out whatever is not where repro would have put it.
func (r *Remote) inventory(ctx context.Context) ([]cache.File, error) {
	if err := r.connect(ctx); err != nil {
		return nil, err
	}
	return request(ctx, r, func(ctx context.Context) (files []cache.File, err error) {
		add := func(f cache.File) {
			r.watchdog.moved(len(f.Name))
			if f.Name == cache.RecordPath(f.Hash()) || f.Name == cache.ObjectPath(f.Hash()) {
				files = append(files, f)
			}
		}
		if err = r.store.list(ctx, cache.RecordsPath, add); err == nil {
			err = r.store.list(ctx, cache.ObjectsPath, add)
		}
		return files, err
	})
}

// Usage measures the remote.
func (r *Remote) Usage(ctx context.Context) (cache.Usage, error) {
	files, err := r.inventory(ctx)
	return cache.UsageOf(files), err
}

// Audit reads every record and object, and finds those that are damaged, and the records that lack an object.
func (r *Remote) Audit(ctx context.Context) (cache.Usage, []cache.Problem, error) {
	files, err := r.inventory(ctx)
	if err != nil {
		return cache.Usage{}, nil, err
	}
	listed := map[string]bool{}
	for _, f := range files {
		listed[f.Name] = true
	}
	problems, err := cache.Examine(files, parallel, func(f cache.File) (p cache.Problem, err error) {
		if f.Kind() == cache.RecordsPath {
			err = r.auditRecord(ctx, f.Hash(), listed)
		} else {
			err = r.auditObject(ctx, manifest.Object{Hash: f.Hash(), Size: f.Size})
		}
		if unsound(err) {
			return cache.Problem{Problem: err.Error()}, nil
		}
		return p, err
	})
	return cache.UsageOf(files), problems, cmp.Or(r.Err(), err)
}

func (r *Remote) auditRecord(ctx context.Context, key digest.Hash, listed map[string]bool) error {
	record, err := r.record(ctx, key)
	if err != nil {
		return err
	}
	for _, object := range record.Outputs.Objects() {
		if !listed[cache.ObjectPath(object.Hash)] {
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
