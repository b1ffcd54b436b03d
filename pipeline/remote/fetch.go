package remote

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"golang.org/x/sync/errgroup"

	"example.org/repro/pipeline/cache"
	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/table"
)

// Peek reads the remote's record for a key, and stores nothing.
func (r *Remote) Peek(ctx context.Context, key digest.Hash) (manifest.Outputs, bool) {
	record, err := r.record(ctx, key)
	if err != nil {
		r.report(ctx, err)
		return manifest.Outputs{}, false
	}
	return record.Outputs, true
}

// Fetch copies into the cache the objects of a record that it lacks, and then the record.
func (r *Remote) Fetch(ctx context.Context, key digest.Hash) bool {
	err := r.fetch(ctx, key)
	r.report(ctx, err)
	return err == nil
}

// report warns of all but a record that is not there.
func (r *Remote) report(ctx context.Context, err error) {
	switch {
	case err == nil, ctx.Err() != nil, errors.Is(err, fs.ErrNotExist):
	case r.Err() != nil:
		r.failureWarning.Do(func() { r.Warn(r.Err()) })
	default:
		r.damageWarning.Do(func() { r.Warn(fmt.Errorf("the remote %s: %w", r.Location, err)) })
	}
}

func (r *Remote) fetch(ctx context.Context, key digest.Hash) error {
	record, err := r.record(ctx, key)
	if err != nil {
		return err
	}
	if ours, err := r.cache.Lookup(key); err == nil && !slices.Equal(ours.Tables, record.Outputs.Tables) {
		return Conflict{key, record.Action.Stage}
	}
	var group errgroup.Group
	group.SetLimit(parallel)
	for i, object := range record.Outputs.Objects() {
		group.Go(func() error { return r.fetchObject(ctx, object, i < len(record.Outputs.Tables)) })
	}
	if err := group.Wait(); unsound(err) {
		return damage("a result of stage "+record.Action.Stage, err)
	} else if err != nil {
		return err
	}
	return r.cache.PutRecord(record)
}

// damage is the error for a file that a push would replace.
func damage(what string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is %w: an object is missing (a push repairs that)", what, cache.ErrDamaged)
	}
	return fmt.Errorf("%s is %w (a push repairs that)", what, err)
}

func (r *Remote) fetchObject(ctx context.Context, object manifest.Object, isTable bool) error {
	release, err := r.hold(ctx, object)
	if err != nil {
		return err
	}
	defer release()
	data, err := r.cache.Get(object.Hash)
	lacking := err != nil || int64(len(data)) != object.Size
	if lacking {
		if data, err = r.object(ctx, object); err != nil {
			return err
		}
	}
	if isTable {
		if _, err := table.Parse(data); err != nil {
			return fmt.Errorf("%w (table %s: %w)", cache.ErrDamaged, object.Name, err)
		}
	}
	if lacking {
		if _, err := r.cache.Put(data); err != nil {
			return r.giveUp(err)
		}
	}
	return nil
}

// record reads an intact record, all of whose sizes are within the limit.
func (r *Remote) record(ctx context.Context, key digest.Hash) (*cache.Record, error) {
	if err := r.connect(ctx); err != nil {
		return nil, err
	}
	data, err := r.get(ctx, cache.RecordPath(key), 0, maxRecord)
	var record *cache.Record
	if err == nil {
		record, err = cache.DecodeRecord(key, data)
	}
	if err == nil && slices.ContainsFunc(record.Outputs.Objects(), oversized) {
		err = cache.ErrDamaged
	}
	if errors.Is(err, cache.ErrDamaged) {
		return nil, damage("action record "+key.Short(), err)
	}
	return record, err
}

func oversized(object manifest.Object) bool { return object.Size < 0 || object.Size > maxObject }

// object reads an object and checks its hash.
func (r *Remote) object(ctx context.Context, object manifest.Object) ([]byte, error) {
	data, err := r.get(ctx, cache.ObjectPath(object.Hash), object.Size, object.Size)
	if err != nil {
		return nil, err
	}
	if int64(len(data)) != object.Size || digest.Of(data) != object.Hash {
		return nil, cache.ErrDamaged
	}
	r.sound.Store(object.Hash, true)
	return data, nil
}
