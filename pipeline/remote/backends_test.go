package remote

import (
	"crypto/md5"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// site is a new, empty remote.
type site struct {
	location, endpoint string
	// leave makes it unreachable, and gives the function that brings it back.
	leave func() (comeBack func())
}

func TestFolderConforms(t *testing.T) { conform(t, folderSite) }

func TestBucketConforms(t *testing.T) {
	conform(t, func(t *testing.T) site { return bucketSite(t, &fakeS3{}) })
}

func folderSite(t *testing.T) site {
	dir := filepath.Join(t.TempDir(), "lab's remote")
	move := func(from, to string) {
		if err := os.Rename(from, to); err != nil {
			t.Error(err)
		}
	}
	return site{location: dir, leave: func() func() {
		move(dir, dir+" unmounted")
		return func() { move(dir+" unmounted", dir) }
	}}
}

const secret = "writer-secret"

// bucketSite serves a handler, with keys in the environment and none in files.
func bucketSite(t *testing.T, handler http.Handler) site {
	for _, setting := range os.Environ() {
		if name, _, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
			os.Unsetenv(name)
		}
	}
	for name, value := range map[string]string{
		"AWS_ACCESS_KEY_ID": "writer", "AWS_SECRET_ACCESS_KEY": secret, "AWS_REGION": "us-east-1",
		"AWS_SHARED_CREDENTIALS_FILE": os.DevNull, "AWS_CONFIG_FILE": os.DevNull,
	} {
		t.Setenv(name, value)
	}
	var away atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if away.Load() {
			panic(http.ErrAbortHandler)
		}
		handler.ServeHTTP(w, r)
	}))
	t.Setenv("AWS_EC2_METADATA_SERVICE_ENDPOINT", server.URL)
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return site{"s3://repro/a lab/" + rand.Text(), server.URL, func() func() {
		away.Store(true)
		server.CloseClientConnections()
		return func() { away.Store(false) }
	}}
}

// fakeS3 has the little of S3 that a remote uses. The integration tests run the same suite against a real server.
type fakeS3 struct {
	mu    sync.Mutex
	files map[string][]byte
}

func refuse(w http.ResponseWriter, status int, code, message string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, "<Error><Code>%s</Code><Message>%s</Message></Error>", code, message)
}

func (s *fakeS3) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	name, sum := strings.TrimPrefix(r.URL.Path, "/repro/"), md5.Sum(body)
	s.mu.Lock()
	defer s.mu.Unlock()
	data, found := s.files[name]
	switch {
	case r.Method == http.MethodPut && (err != nil || r.Header.Get("Content-Md5") != base64.StdEncoding.EncodeToString(sum[:])):
		refuse(w, http.StatusBadRequest, "BadDigest", "")
	case r.Method == http.MethodPut:
		if s.files == nil {
			s.files = map[string][]byte{}
		}
		s.files[name] = body
	case r.URL.Query().Has("list-type"):
		s.list(w, r.URL.Query().Get("prefix"), r.URL.Query().Get("continuation-token"))
	case !found:
		refuse(w, http.StatusNotFound, "NoSuchKey", "")
	default:
		w.Header().Set("Last-Modified", "Sat, 01 Jan 2000 00:00:00 GMT")
		w.Header().Set("Content-Length", fmt.Sprint(len(data)))
		_, _ = w.Write(data)
	}
}

func (s *fakeS3) list(w io.Writer, prefix, after string) {
	const page = 1000
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(s.files)), func(name string) bool { return name <= after || !strings.HasPrefix(name, prefix) })
	fmt.Fprint(w, "<ListBucketResult>")
	if len(names) > page {
		names = names[:page]
		fmt.Fprintf(w, "<IsTruncated>true</IsTruncated><NextContinuationToken>%s</NextContinuationToken>", names[page-1])
	}
	for _, name := range names {
		fmt.Fprintf(w, "<Contents><Key>%s</Key><Size>%d</Size></Contents>", name, len(s.files[name]))
	}
	fmt.Fprint(w, "</ListBucketResult>")
}
