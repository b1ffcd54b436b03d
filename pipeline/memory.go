package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/semaphore"

	"example.org/repro/pipeline/memory"
)

// budget shares memory out among the running tasks.
type budget struct {
	// get waits for the first reservation, as a run that computes nothing need not ask the system.
	get func() (total int64, free *semaphore.Weighted)
}

func newBudget(bytes int64) *budget {
	return &budget{sync.OnceValues(func() (int64, *semaphore.Weighted) {
		total := cmp.Or(bytes, memory.Available())
		return total, semaphore.NewWeighted(total)
	})}
}

// reservation is one task's share.
type reservation struct {
	*budget
	ctx  context.Context
	held int64
}

func (b *budget) open(ctx context.Context) *reservation { return &reservation{budget: b, ctx: ctx} }

// reserve holds nothing while it waits, so that two tasks cannot wait for each other.
func (r *reservation) reserve(bytes int64) error {
	r.release()
	total, free := r.get()
	if bytes > total || bytes < 0 { // the estimate may have overflowed
		return fmt.Errorf("it needs about %s of memory, and repro can use %s here; choose smaller sizes, or a larger machine",
			humanize.Bytes(uint64(bytes)), humanize.Bytes(uint64(total)))
	}
	if err := free.Acquire(r.ctx, bytes); err != nil {
		return err
	}
	r.held = bytes
	return nil
}

func (r *reservation) release() {
	if r.held > 0 {
		_, free := r.get()
		free.Release(r.held)
		r.held = 0
	}
}
