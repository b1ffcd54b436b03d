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

// budget shares memory out among the running tasks. It is not called until the first reservation, as a run that
// computes nothing need not ask the system.
type budget func() (total int64, free *semaphore.Weighted)

func newBudget(bytes int64) budget {
	return sync.OnceValues(func() (int64, *semaphore.Weighted) {
		total := cmp.Or(bytes, memory.Available())
		return total, semaphore.NewWeighted(total)
	})
}

// reservation is one task's share.
type reservation struct {
	budget budget
	held   int64
}

// reserve holds nothing while it waits, so that two tasks cannot wait for each other.
func (r *reservation) reserve(ctx context.Context, bytes int64) error {
	r.release()
	total, free := r.budget()
	if bytes > total || bytes < 0 { // the estimate may have overflowed
		return fmt.Errorf("it needs about %s of memory, and repro can use %s here; choose smaller sizes, or a larger machine",
			humanize.Bytes(uint64(bytes)), humanize.Bytes(uint64(total)))
	}
	err := free.Acquire(ctx, bytes)
	if err == nil {
		r.held = bytes
	}
	return err
}

func (r *reservation) release() {
	if r.held > 0 {
		_, free := r.budget()
		free.Release(r.held)
		r.held = 0
	}
}
