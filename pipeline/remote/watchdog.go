package remote

import (
	"sync"
	"time"
)

// watchdog bounds the wait for a remote over all requests. Its allowance drains while any request is open, and is
// topped up, to no more than the timeout, by every answer and every byte.
type watchdog struct {
	timeout, perAnswer, perByte time.Duration

	mu    sync.Mutex
	open  int
	left  time.Duration
	since time.Time
	timer *time.Timer
}

func newWatchdog(timeout time.Duration, patient bool, expired func()) *watchdog {
	// A remote that is slower than this is of little use to those who could compute instead.
	w := &watchdog{timeout: timeout, left: timeout, perAnswer: timeout / 40, perByte: time.Second / 100_000}
	if patient {
		w.perAnswer, w.perByte = timeout, time.Second/1000
	}
	w.timer = time.AfterFunc(time.Hour, expired)
	w.timer.Stop()
	return w
}

func (w *watchdog) asked()          { w.update(+1, 0) }
func (w *watchdog) answered()       { w.update(-1, w.perAnswer) }
func (w *watchdog) moved(bytes int) { w.update(0, time.Duration(bytes)*w.perByte) }

func (w *watchdog) update(requests int, credit time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	now := time.Now()
	if w.open > 0 {
		w.left -= now.Sub(w.since)
	}
	w.open, w.left, w.since = w.open+requests, min(w.left+credit, w.timeout), now
	if w.open > 0 {
		w.timer.Reset(w.left)
	} else {
		w.timer.Stop()
	}
}

// meter counts the bytes that pass. It is a Writer for io.TeeReader.
type meter func(bytes int)

func (m meter) Write(p []byte) (int, error) { m(len(p)); return len(p), nil }
