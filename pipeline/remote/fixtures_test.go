package remote

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"example.org/repro/pipeline/cache"
	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/table"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// user has a cache, and a connection to a site.
type user struct {
	*Remote
	t    testing.TB
	site site

	mu       sync.Mutex
	warnings []string
}

func newUser(t testing.TB, s site) *user {
	local, err := cache.Open(t.TempDir())
	check(t, err)
	return connect(t, s, local, Options{Create: true, Timeout: time.Minute})
}

func connect(t testing.TB, s site, local *cache.Cache, options Options) *user {
	u := &user{t: t, site: s}
	options.Location, options.Endpoint = s.location, s.endpoint
	options.Warn = func(err error) {
		u.mu.Lock()
		defer u.mu.Unlock()
		u.warnings = append(u.warnings, err.Error())
	}
	var err error
	u.Remote, err = Open(local, options)
	check(t, err)
	return u
}

// again is the user's next command.
func (u *user) again() *user { return connect(u.t, u.site, u.cache, u.Options) }

func (u *user) object(name string, data []byte) manifest.Object {
	hash, err := u.cache.Put(data)
	check(u.t, err)
	return manifest.Object{Name: name, Hash: hash, Size: int64(len(data))}
}

// compute stores a result for a seed, with a table and a figure that hold the given texts.
func (u *user) compute(seed int, value, figure string) *cache.Record {
	type row struct {
		Seed  int32  `col:"seed,key"`
		Value string `col:"value"`
	}
	data, err := table.Declare[row]("values", "").Encode([]row{{int32(seed), value}})
	check(u.t, err)
	record := &cache.Record{
		Action: manifest.Action{Stage: "train", Params: param.Values{"seed": param.Value(fmt.Sprint(seed))}},
		Outputs: manifest.Outputs{
			Tables: []manifest.Object{u.object("values", data)},
			Files:  []manifest.Object{u.object("figures/a.svg", []byte(figure))},
		},
	}
	check(u.t, u.cache.PutRecord(record))
	return record
}

// computeMany gives results that have their figure in common.
func (u *user) computeMany(n int) []digest.Hash {
	keys := make([]digest.Hash, n)
	for seed := range keys {
		keys[seed] = u.compute(seed, "a", "common").Action.Key()
	}
	return keys
}

func (u *user) push(keys ...digest.Hash) Pushed {
	u.t.Helper()
	pushed, err := u.Push(u.t.Context(), keys, false)
	check(u.t, err)
	return pushed
}

// fetchAll asks as the engine does, and counts the results that it got. Each must be whole, and the others absent.
func (u *user) fetchAll(keys ...digest.Hash) int {
	u.t.Helper()
	var group errgroup.Group
	group.SetLimit(parallel)
	got := make([]bool, len(keys))
	for i, key := range keys {
		group.Go(func() error { got[i] = u.Fetch(u.t.Context(), key); return nil })
	}
	_ = group.Wait()
	fetched := 0
	for i, key := range keys {
		outputs, err := u.cache.Lookup(key)
		if got[i] != (err == nil) {
			u.t.Fatalf("Fetch gave %t, but the cache says %v", got[i], err)
		}
		if check(u.t, u.cache.Holds(outputs, true)); got[i] {
			fetched++
		}
	}
	return fetched
}

// plant writes a file on the remote, as a fault or another program might.
func (u *user) plant(name string, data []byte) { check(u.t, u.put(u.t.Context(), name, data)) }

func (u *user) plantRecord(record *cache.Record) {
	data, err := record.Encode()
	check(u.t, err)
	u.plant(cache.RecordPath(record.Action.Key()), data)
}

func (u *user) wantOneWarning(text string) {
	u.t.Helper()
	if len(u.warnings) != 1 || !strings.Contains(u.warnings[0], text) {
		u.t.Errorf("warnings %q, want one with %q", u.warnings, text)
	}
}

func (u *user) problems() []cache.Problem {
	u.t.Helper()
	_, problems, err := u.again().Audit(u.t.Context())
	check(u.t, err)
	return problems
}

// watched tells of each read and write before it is made.
type watched struct {
	store
	before func(name string)
}

func (w watched) open(ctx context.Context, name string) (io.ReadCloser, error) {
	w.before(name)
	return w.store.open(ctx, name)
}

func (w watched) put(ctx context.Context, name string, data []byte, sent meter) error {
	w.before(name)
	return w.store.put(ctx, name, data, sent)
}
