// Package remote shares results through a folder or an S3 bucket that has a cache's layout.
//
// Nothing read from a remote is used before it is checked, and no name read from one becomes a path. Its first failure
// ends its use: every later request fails at once, so a bad remote costs one wait.
package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"example.org/repro/pipeline/cache"
	"example.org/repro/pipeline/manifest"
)

// The limits for what is transferred.
const (
	maxObject = 1 << 30
	maxRecord = 16 << 20
	// maxHeld bounds the size of all the objects in transit. A larger object goes alone.
	maxHeld = 64 << 20
	// parallel is how many records, or objects of one record, are transferred at once.
	parallel = 16
)

// store is a backend. Names are slash-separated. A file that is absent gives fs.ErrNotExist, and one that only needs
// replacing gives cache.ErrDamaged.
type store interface {
	open(ctx context.Context, name string) (io.ReadCloser, error)
	// put makes the file appear whole or not at all. It tells sent of its progress.
	put(ctx context.Context, name string, data []byte, sent meter) error
	list(ctx context.Context, dir string, each func(cache.File)) error
}

// Options say where a remote is, and how it is used.
type Options struct {
	// Location is a folder or s3://bucket/prefix.
	Location string
	// Endpoint is the URL of an S3 server other than Amazon's.
	Endpoint string
	// Create lets a folder be made.
	Create bool
	// Timeout is how long the remote may keep its user waiting.
	Timeout time.Duration
	// Patient puts up with a slow remote, as long as it makes progress. It is for those who cannot compute instead.
	Patient bool
	// Warn hears once of damage, and once of the failure that ends the remote's use.
	Warn func(error)
}

// Remote is a remote with the cache that it is exchanged with. It is safe for concurrent use.
type Remote struct {
	Options
	cache *cache.Cache
	store store
	held  *semaphore.Weighted

	// alive ends, with the cause, at the first failure.
	alive    context.Context
	fail     context.CancelCauseFunc
	watchdog *watchdog

	connecting, damageWarning, failureWarning sync.Once
	// marked is whether the remote has its format file.
	marked bool
	// sound has the hashes of the objects that were found intact on the remote.
	sound sync.Map
}

// Open checks the options. It does not touch the remote.
func Open(local *cache.Cache, options Options) (*Remote, error) {
	r := &Remote{Options: options, cache: local, held: semaphore.NewWeighted(maxHeld)}
	var err error
	switch scheme, rest, isURL := strings.Cut(options.Location, "://"); {
	case !isURL:
		r.store, err = newFolder(options.Location, options.Create)
	case strings.EqualFold(scheme, "s3"):
		r.store, err = newBucket(rest, options.Endpoint)
	default:
		err = fmt.Errorf("a remote is a folder or s3://bucket/prefix, not %s://", scheme)
	}
	if err != nil {
		return nil, err
	}
	r.alive, r.fail = context.WithCancelCause(context.Background())
	r.watchdog = newWatchdog(options.Timeout, options.Patient, func() {
		_ = r.giveUp(fmt.Errorf("it is too slow or does not answer (--remote-timeout is %s)", options.Timeout))
	})
	return r, nil
}

// Err is the failure that ended the remote's use, or nil.
func (r *Remote) Err() error { return context.Cause(r.alive) }

// giveUp keeps err as text only, lest a missing bucket be taken for a missing file.
func (r *Remote) giveUp(err error) error {
	r.fail(fmt.Errorf("the remote %s cannot be used: %s", r.Location, err.Error()))
	return r.Err()
}

// unsound reports whether err is about one file of a remote that otherwise works.
func unsound(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, cache.ErrDamaged)
}

// request runs one operation under the watchdog. It does not wait for an operation that has been given up, as nothing
// can interrupt a read from a dead network mount.
func request[T any](ctx context.Context, r *Remote, operation func(context.Context) (T, error)) (none T, err error) {
	if err := r.Err(); err != nil {
		return none, err
	}
	bounded, cancel := context.WithCancel(ctx)
	defer cancel()
	type answer struct {
		value T
		err   error
	}
	answered := make(chan answer, 1)
	r.watchdog.asked()
	defer r.watchdog.answered()
	go func() {
		value, err := operation(bounded)
		answered <- answer{value, err}
	}()
	select {
	case a := <-answered:
		if a.err == nil || unsound(a.err) {
			return a.value, a.err
		}
		if ctx.Err() == nil {
			return none, r.giveUp(a.err)
		}
	case <-r.alive.Done():
		return none, r.Err()
	case <-ctx.Done():
	}
	return none, context.Cause(ctx)
}

// get reads a file of at most limit bytes. The size is what it is expected to have.
func (r *Remote) get(ctx context.Context, name string, size, limit int64) ([]byte, error) {
	return request(ctx, r, func(ctx context.Context) ([]byte, error) {
		for retried := false; ; retried = true { // a connection may break once
			file, err := r.store.open(ctx, name)
			if err != nil {
				return nil, err
			}
			data := bytes.NewBuffer(make([]byte, 0, min(size, maxHeld)+bytes.MinRead))
			n, err := data.ReadFrom(io.TeeReader(io.LimitReader(file, limit+1), meter(r.watchdog.moved)))
			file.Close()
			if n > limit {
				return nil, cache.ErrDamaged
			}
			if err == nil || retried {
				return data.Bytes(), err
			}
		}
	})
}

func (r *Remote) put(ctx context.Context, name string, data []byte) error {
	_, err := request(ctx, r, func(ctx context.Context) (struct{}, error) {
		err := r.store.put(ctx, name, data, r.watchdog.moved)
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			err = failed.Err // the path is a temporary one
		}
		if err != nil {
			err = errors.New("cannot write to it: " + err.Error())
		}
		return struct{}{}, err
	})
	return err
}

// connect refuses a remote of a later format.
func (r *Remote) connect(ctx context.Context) error {
	r.connecting.Do(func() {
		data, _ := r.get(ctx, cache.FormatPath, 0, 64) // without it, records still carry their own version
		var format int
		_, err := fmt.Sscan(string(data), &format)
		if r.marked = err == nil; format > cache.Format {
			_ = r.giveUp(fmt.Errorf("it has format %d, %w", format, manifest.ErrNewer))
		}
	})
	return r.Err()
}

// hold waits until an object fits in memory beside the others in transit.
func (r *Remote) hold(ctx context.Context, object manifest.Object) (release func(), err error) {
	weight := min(object.Size, maxHeld)
	return func() { r.held.Release(weight) }, r.held.Acquire(ctx, weight)
}
