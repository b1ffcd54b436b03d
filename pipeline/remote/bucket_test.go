package remote

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.org/repro/pipeline/digest"
)

func someKeys(n int) []digest.Hash {
	keys := make([]digest.Hash, n)
	for i := range keys {
		keys[i] = digest.Of([]byte{byte(i), byte(i >> 8)})
	}
	return keys
}

// Whatever is wrong with a server, a run of many stages asks it only a few times and warns once.
func TestBadServerIsGivenUpOnce(t *testing.T) {
	const timeout = 200 * time.Millisecond
	headers := func(w http.ResponseWriter) {
		w.Header().Set("Last-Modified", "Sat, 01 Jan 2000 00:00:00 GMT")
		w.Header().Set("Content-Length", "1000000")
	}
	drip := func(w http.ResponseWriter, r *http.Request, pause time.Duration) {
		for headers(w); r.Context().Err() == nil; {
			_, _ = w.Write([]byte("x"))
			_ = http.NewResponseController(w).Flush()
			select {
			case <-r.Context().Done():
			case <-time.After(pause):
			}
		}
	}
	for name, handler := range map[string]http.HandlerFunc{
		"silent":     func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"stalling":   func(w http.ResponseWriter, r *http.Request) { drip(w, r, time.Hour) },
		"dripping":   func(w http.ResponseWriter, r *http.Request) { drip(w, r, timeout/10) },
		"hanging up": func(w http.ResponseWriter, _ *http.Request) { headers(w) },
		"failing":    func(w http.ResponseWriter, _ *http.Request) { refuse(w, 500, "InternalError", "") },
		"no bucket":  func(w http.ResponseWriter, _ *http.Request) { refuse(w, 404, "NoSuchBucket", "") },
		"slow": func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(timeout * 3 / 4)
			refuse(w, 404, "NoSuchKey", "")
		},
	} {
		t.Run(name, func(t *testing.T) {
			var requests atomic.Int32
			s := bucketSite(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { requests.Add(1); handler(w, r) }))
			u := connect(t, s, newUser(t, s).cache, Options{Timeout: timeout})
			if u.fetchAll(someKeys(1000)...); requests.Load() > 100 {
				t.Errorf("%d requests", requests.Load())
			}
			u.wantOneWarning("cannot be used")
		})
	}
}

func TestBrokenDownloadIsRetried(t *testing.T) {
	var server fakeS3
	var breakNext atomic.Bool
	s := bucketSite(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "/objects/") && breakNext.Swap(false) {
			w.Header().Set("Last-Modified", "Sat, 01 Jan 2000 00:00:00 GMT")
			w.Header().Set("Content-Length", "5")
			return
		}
		server.ServeHTTP(w, r)
	}))
	writer, reader := newUser(t, s), newUser(t, s)
	keys := writer.computeMany(1)
	writer.push(keys...)
	if breakNext.Store(true); reader.fetchAll(keys...) != 1 || breakNext.Load() {
		t.Errorf("not fetched: %q", reader.warnings)
	}
}

func TestBadAddressesAreRefusedWithoutRepeatingThem(t *testing.T) {
	const loopback = "http://127.0.0.1:1"
	for _, options := range []Options{
		{Location: "gs://" + secret, Endpoint: loopback},
		{Location: "~/lab"},
		{Location: "s3:/bucket", Endpoint: loopback},
		{Location: "s3://", Endpoint: loopback},
		{Location: "s3://key:" + secret + "@bucket/a", Endpoint: loopback},
		{Location: "s3://key:a/" + secret + "@bucket", Endpoint: loopback},
		{Location: "s3://bucket/../a", Endpoint: loopback},
		{Location: "s3://bucket", Endpoint: "http://key:" + secret + "@127.0.0.1:1"},
		{Location: "s3://bucket", Endpoint: "127.0.0.1:1"},
		{Location: "s3://bucket", Endpoint: loopback + "/bucket"},
	} {
		if _, err := Open(nil, options); err == nil || strings.Contains(err.Error(), secret) {
			t.Errorf("%s at %s: %v", options.Location, options.Endpoint, err)
		}
	}
}
