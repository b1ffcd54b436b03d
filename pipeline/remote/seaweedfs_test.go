//go:build integration

package remote

import (
	"io"
	"log"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"testing"
)

// seaweedSite is the server that ci/services starts, behind a proxy that can go away.
func seaweedSite(t *testing.T) site {
	server, err := url.Parse(os.Getenv("REPRO_TEST_S3"))
	if err != nil || server.Host == "" {
		t.Fatal("REPRO_TEST_S3 is not set; run the tests through ci/services/services.sh")
	}
	proxy := httputil.NewSingleHostReverseProxy(server)
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	s := bucketSite(t, proxy)
	t.Setenv("AWS_REGION", "") // as for most users of such a server
	return s
}

func TestSeaweedFSConforms(t *testing.T) { conform(t, seaweedSite) }

func TestSeaweedFSReadOnly(t *testing.T) {
	s := seaweedSite(t)
	writer := newUser(t, s)
	writer.push(writer.computeMany(1)...)
	keys := writer.computeMany(2)

	t.Setenv("AWS_ACCESS_KEY_ID", "reader")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "reader-secret")
	if reader := newUser(t, s); reader.fetchAll(keys...) != 1 || len(reader.warnings) > 0 {
		t.Errorf("a reader could not read: %q", reader.warnings)
	}
	if _, err := writer.again().Push(t.Context(), keys, false); err == nil || !strings.Contains(err.Error(), "cannot write to it: the server says AccessDenied") {
		t.Errorf("a reader's push: %v", err)
	}
	t.Setenv("AWS_SECRET_ACCESS_KEY", "wrong")
	stranger := newUser(t, s)
	stranger.fetchAll(keys...)
	stranger.wantOneWarning("status 403")
}
