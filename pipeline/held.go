package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"example.org/repro/pipeline/cache"
)

// A Witness tells whether the environment that a key covers is still as it was. Asking may start a program.
type Witness interface {
	// Recheck gives an error if results from it cannot be trusted, or a note if they can be used but not cached.
	Recheck(context.Context) (note string, err error)
}

// recheckInterval is how much finished work a run that is killed outright can lose.
const recheckInterval = time.Minute

// held keeps tasks' records out of the cache until their witness is asked, so that many tasks share one question.
type held struct {
	mu      sync.Mutex
	batches map[Witness]*batch
}

// batch is the tasks of one witness. The first of them are stored, and a doubt about the others stands for good.
type batch struct {
	outcomes []*Outcome
	stored   int
	note     string
	err      error
}

func (h *held) add(o *Outcome) {
	h.mu.Lock()
	defer h.mu.Unlock()
	witness := o.Task.job.Witness
	if h.batches[witness] == nil {
		h.batches[witness] = &batch{}
	}
	h.batches[witness].outcomes = append(h.batches[witness].outcomes, o)
}

// release stores the records that wait. It goes on after an interrupt, which must not lose finished work.
func (r *run) release(ctx context.Context) {
	r.held.mu.Lock()
	defer r.held.mu.Unlock()
	for witness, b := range r.held.batches {
		if b.stored < len(b.outcomes) && b.note == "" && b.err == nil {
			b.note, b.err = witness.Recheck(context.WithoutCancel(ctx))
		}
		for b.stored < len(b.outcomes) && b.note == "" && b.err == nil {
			if b.err = r.record(b.outcomes[b.stored]); b.err == nil {
				b.stored++
			}
		}
		if b.err != nil {
			r.stopping.Store(true)
		}
	}
}

func (r *run) record(o *Outcome) error {
	if o.unkeyed {
		return nil
	}
	return r.Cache.PutRecord(&cache.Record{Action: o.Action, Outputs: o.Outputs})
}

// holding calls work, and releases the records that it holds from time to time and at the end.
func (r *run) holding(ctx context.Context, work func()) (err error) {
	r.held.batches = map[Witness]*batch{}
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	for working := true; working; r.release(ctx) {
		select {
		case <-done:
			working = false
		case <-time.After(recheckInterval):
		}
	}
	for _, b := range r.held.batches {
		for i, o := range b.outcomes {
			switch {
			case i < b.stored:
				o.Unstable = r.Cache.Unstable(o.Key)
			case b.err != nil:
				o.Status, err = Failed, cmp.Or(err, fmt.Errorf("%s: %w", o.ID, b.err))
			default:
				o.Notes = append(o.Notes, b.note)
			}
		}
	}
	return err
}
