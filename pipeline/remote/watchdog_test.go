package remote

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestWatchdog(t *testing.T) {
	const timeout = 10 * time.Second
	for _, test := range []struct {
		name          string
		latency, idle time.Duration
		bytes         int
		patient       bool
		// requests is how many are made before it gives up, of 1,000.
		requests int
	}{
		{name: "far away", latency: 200 * time.Millisecond, requests: 1000},
		{name: "computing between requests", latency: time.Millisecond, idle: time.Hour, requests: 1000},
		{name: "large files", latency: 9 * time.Second, bytes: 1 << 20, requests: 1000},
		{name: "silent", latency: time.Hour, requests: 1},
		{name: "silent, to a patient user", latency: time.Hour, patient: true, requests: 1},
		{name: "always just in time", latency: 4 * time.Second, idle: time.Hour, requests: 3},
		{name: "always just in time, to a patient user", latency: 9 * time.Second, patient: true, requests: 1000},
	} {
		synctest.Test(t, func(t *testing.T) {
			var expired atomic.Bool
			w, requests := newWatchdog(timeout, test.patient, func() { expired.Store(true) }), 0
			for ; requests < 1000 && !expired.Load(); requests++ {
				w.asked()
				time.Sleep(test.latency)
				w.moved(test.bytes)
				w.answered()
				time.Sleep(test.idle)
			}
			if requests != test.requests {
				t.Errorf("%s: %d requests, want %d", test.name, requests, test.requests)
			}
		})
	}
}
