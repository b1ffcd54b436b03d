package remote

import (
	"errors"
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"example.org/repro/pipeline/cache"
	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
)

// conform is what every backend must do.
func conform(t *testing.T, newSite func(*testing.T) site) {
	for name, test := range map[string]func(*testing.T, site){
		"round trip":         roundTrip,
		"only what is asked": fetchesOnlyWhatItLacks,
		"damage":             damageIsRefusedAndRepaired,
		"unsafe records":     unsafeRecordsAreRefused,
		"conflict":           conflictIsReported,
		"other figures":      figuresMayDiffer,
		"newer format":       newerFormatIsRefused,
		"lost object":        recordWaitsForItsObjects,
		"two writers":        writersDoNotCollide,
		"long listing":       listsOverOneThousand,
		"gone in a push":     survivesLeavingInAPush,
		"gone in a pull":     survivesLeavingInAPull,
	} {
		t.Run(name, func(t *testing.T) { test(t, newSite(t)) })
	}
}

func roundTrip(t *testing.T, s site) {
	writer, reader := newUser(t, s), newUser(t, s)
	keys := append(writer.computeMany(3), writer.compute(3, strings.Repeat("long ", 1<<20), "").Action.Key())
	if reader.fetchAll(keys...) != 0 {
		t.Error("an empty remote gave results")
	}
	if p := writer.push(append(keys, keys[0])...); p.Records != 4 || p.Objects != 6 || p.Repaired != 0 {
		t.Errorf("pushed %+v, want 4 records, 4 tables and 2 figures", p)
	}
	if p := writer.again().push(keys...); p.Bytes != 0 {
		t.Errorf("a second push sent %+v", p)
	}
	if _, found := reader.Peek(t.Context(), keys[0]); !found {
		t.Error("Peek missed a record")
	}
	if usage, _ := reader.cache.Usage(); usage.Bytes() != 0 {
		t.Error("Peek wrote to the cache")
	}
	if got := reader.fetchAll(keys...); got != 4 || len(reader.warnings) > 0 {
		t.Errorf("fetched %d, with warnings %q", got, reader.warnings)
	}
}

func fetchesOnlyWhatItLacks(t *testing.T, s site) {
	writer, reader := newUser(t, s), newUser(t, s)
	keys := writer.computeMany(3)
	writer.push(keys...)
	reader.fetchAll(keys[0])
	var reads atomic.Int32
	reader.store = watched{reader.store, func(string) { reads.Add(1) }}
	if reader.fetchAll(keys[1]); reads.Load() != 2 {
		t.Errorf("%d reads, want a record and its table", reads.Load())
	}
}

func damageIsRefusedAndRepaired(t *testing.T, s site) {
	writer := newUser(t, s)
	record := writer.compute(1, "a", "figure")
	key, other := record.Action.Key(), writer.compute(2, "a", "another").Action.Key()
	writer.push(key, other)
	otherRecord, err := writer.get(t.Context(), cache.RecordPath(other), 0, maxRecord)
	check(t, err)
	for _, name := range []string{cache.RecordPath(key), cache.ObjectPath(record.Outputs.Tables[0].Hash), cache.ObjectPath(record.Outputs.Files[0].Hash)} {
		sound, err := writer.get(t.Context(), name, 0, maxRecord)
		check(t, err)
		flipped := []byte(string(sound))
		flipped[len(flipped)/2] ^= 1
		for _, spoilt := range [][]byte{flipped, sound[:len(sound)/2], append(sound, 0), nil, otherRecord} {
			writer.plant(name, spoilt)
			reader := newUser(t, s)
			if got := reader.fetchAll(key, key) + reader.fetchAll(other); got != 1 {
				t.Fatalf("%s: fetched %d, want only the sound result", name, got)
			}
			reader.wantOneWarning("damaged")
			if problems := reader.problems(); len(problems) != 1 || problems[0].File != name {
				t.Errorf("%s: the audit found %v", name, problems)
			}
			if p := writer.again().push(key, other); p.Repaired != 1 || p.Records+p.Objects != 1 || reader.fetchAll(key) != 1 {
				t.Fatalf("%s: %+v did not repair it", name, p)
			}
		}
	}
}

// These records are intact, and their objects have the right hashes.
func unsafeRecordsAreRefused(t *testing.T, s site) {
	writer := newUser(t, s)
	record := writer.compute(1, "a", "figure")
	writer.push(record.Action.Key())
	values, figure := record.Outputs.Tables[0], record.Outputs.Files[0]
	for name, outputs := range map[string]manifest.Outputs{
		"no table":       {Tables: []manifest.Object{{Name: "values", Hash: figure.Hash, Size: figure.Size}}},
		"table's path":   {Tables: []manifest.Object{{Name: "../values", Hash: values.Hash, Size: values.Size}}},
		"figure's path":  {Files: []manifest.Object{{Name: "figures/../../a", Hash: figure.Hash, Size: figure.Size}}},
		"wrong size":     {Tables: []manifest.Object{{Name: "values", Hash: values.Hash, Size: maxObject}}},
		"huge size":      {Tables: []manifest.Object{{Name: "values", Hash: values.Hash, Size: 1 << 60}}},
		"negative size":  {Tables: []manifest.Object{{Name: "values", Hash: values.Hash, Size: -1}}},
		"missing object": {Tables: []manifest.Object{{Name: "values", Hash: digest.Of(nil)}}},
	} {
		writer.plantRecord(&cache.Record{Action: record.Action, Outputs: outputs})
		reader := newUser(t, s)
		if reader.fetchAll(record.Action.Key()) != 0 {
			t.Errorf("%s: accepted", name)
		}
		reader.wantOneWarning("damaged")
		if usage, _ := reader.cache.Usage(); usage.Bytes() != 0 {
			t.Errorf("%s: the cache took %+v", name, usage)
		}
	}
}

func conflictIsReported(t *testing.T, s site) {
	first, second := newUser(t, s), newUser(t, s)
	theirs, ours := first.compute(1, "a", ""), second.compute(1, "b", "")
	key := ours.Action.Key()
	holds := func(record *cache.Record) bool {
		outputs, _ := first.Peek(t.Context(), key)
		return outputs.Tables[0] == record.Outputs.Tables[0]
	}
	first.push(key)
	if p := second.push(key); len(p.Conflicts) != 1 || p.Conflicts[0] != (Conflict{key, "train"}) || !holds(theirs) {
		t.Errorf("pushed %+v, want a conflict and no change", p)
	}
	if len(second.Compare(t.Context(), []digest.Hash{key})) != 1 || len(first.Compare(t.Context(), []digest.Hash{key})) != 0 {
		t.Error("Compare does not tell the two apart")
	}
	if second.Fetch(t.Context(), key) {
		t.Error("a fetch replaced a different result")
	}
	second.wantOneWarning("non-determinism")
	if _, err := second.Push(t.Context(), []digest.Hash{key}, true); err != nil || !holds(ours) {
		t.Errorf("overwriting failed: %v", err)
	}
}

func figuresMayDiffer(t *testing.T, s site) {
	first, second := newUser(t, s), newUser(t, s)
	theirs, key := first.compute(1, "a", "drawn on Arm"), second.compute(1, "a", "drawn on x86").Action.Key()
	first.push(key)
	if p := second.push(key); p.Bytes != 0 || len(p.Conflicts) != 0 {
		t.Errorf("pushed %+v, want their record to stand", p)
	}
	first.plant(cache.ObjectPath(theirs.Outputs.Files[0].Hash), []byte("spoilt"))
	if p := second.again().push(key); p.Repaired != 1 || newUser(t, s).fetchAll(key) != 1 {
		t.Errorf("pushed %+v, want ours in place of a record that we cannot make whole", p)
	}
}

func newerFormatIsRefused(t *testing.T, s site) {
	writer, reader := newUser(t, s), newUser(t, s)
	keys := writer.computeMany(2)
	writer.push(keys...)
	writer.plant(cache.FormatPath, []byte("2\n"))
	if reader.fetchAll(keys...) != 0 {
		t.Error("fetched from a newer remote")
	}
	reader.wantOneWarning("format 2, written by a newer repro")
	if _, err := writer.again().Push(t.Context(), keys, true); err == nil || !strings.Contains(err.Error(), "newer repro") {
		t.Errorf("push: %v", err)
	}
}

func recordWaitsForItsObjects(t *testing.T, s site) {
	writer := newUser(t, s)
	record := writer.compute(1, "a", "figure")
	record.Outputs.Files[0].Hash = digest.Of([]byte("lost"))
	check(t, writer.cache.PutRecord(record))
	if p := writer.push(record.Action.Key()); len(p.Lacking) != 1 {
		t.Errorf("pushed %+v", p)
	}
	if _, err := writer.record(t.Context(), record.Action.Key()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a record was published without its object: %v", err)
	}
}

func writersDoNotCollide(t *testing.T, s site) {
	writer := newUser(t, s)
	keys := writer.computeMany(8)
	var group errgroup.Group
	for range 4 {
		group.Go(func() error { _, err := writer.again().Push(t.Context(), keys, false); return err })
	}
	check(t, group.Wait())
	if got := newUser(t, s).fetchAll(keys...); got != len(keys) {
		t.Errorf("fetched %d", got)
	}
}

func listsOverOneThousand(t *testing.T, s site) {
	const objects = 1100
	writer := newUser(t, s)
	writer.push()
	writer.plant("objects/notes.txt", []byte("not ours"))
	var group errgroup.Group
	group.SetLimit(parallel)
	for i := range objects {
		data := []byte{byte(i), byte(i >> 8)}
		group.Go(func() error { return writer.put(t.Context(), cache.ObjectPath(digest.Of(data)), data) })
	}
	check(t, group.Wait())
	usage, err := writer.Usage(t.Context())
	if want := (cache.Usage{Objects: cache.Amount{Files: objects, Bytes: 2 * objects}}); err != nil || usage != want {
		t.Errorf("usage %+v, %v; want %+v", usage, err, want)
	}
}

// leaveAt makes the site go away at a user's n-th request, and gives the function that brings it back.
func (u *user) leaveAt(n int32) (comeBack func()) {
	var requests atomic.Int32
	leave := sync.OnceValue(u.site.leave)
	u.store = watched{u.store, func(string) {
		if requests.Add(1) >= n {
			leave()
		}
	}}
	return func() { leave()() }
}

func survivesLeavingInAPush(t *testing.T, s site) {
	writer := newUser(t, s)
	keys := writer.computeMany(32)
	comeBack := writer.leaveAt(90)
	p, err := writer.Push(t.Context(), keys, false)
	if err == nil || !strings.Contains(err.Error(), "cannot be used") || p.Records == 0 || p.Records == len(keys) {
		t.Errorf("pushed %+v, %v; want a part and a failure", p, err)
	}
	comeBack()
	if problems := writer.problems(); len(problems) > 0 {
		t.Errorf("it left %v", problems)
	}
	if p := writer.again().push(keys...); p.Records == len(keys) || newUser(t, s).fetchAll(keys...) != len(keys) {
		t.Errorf("%+v did not take up the push where it stopped", p)
	}
}

func survivesLeavingInAPull(t *testing.T, s site) {
	writer := newUser(t, s)
	keys := writer.computeMany(32)
	writer.push(keys...)
	reader := connect(t, s, newUser(t, s).cache, Options{Timeout: writer.Timeout})
	comeBack := reader.leaveAt(56)
	if got := reader.fetchAll(keys...); got == 0 || got == len(keys) || reader.Err() == nil {
		t.Errorf("fetched %d, %v; want a part and a failure", got, reader.Err())
	}
	reader.wantOneWarning("cannot be used")
	comeBack()
	if got := reader.again().fetchAll(keys...); got != len(keys) {
		t.Errorf("fetched %d afterwards", got)
	}
}
