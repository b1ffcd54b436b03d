package remote

import (
	"bytes"
	"cmp"
	"context"
	"crypto/md5"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"example.org/repro/pipeline/cache"
)

// bucket is a remote on an S3 server.
type bucket struct {
	// client reads the user's AWS settings only once it is needed.
	client func() (*s3.Client, error)
	name   string
	prefix string // empty, or ending in a slash
	// region is set if the server has said that the bucket is in another region than the settings name.
	region atomic.Pointer[string]
}

const bucketNameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

// newBucket repeats neither argument in its errors, as a user may have put a secret there.
func newBucket(location, endpoint string) (*bucket, error) {
	name, prefix, _ := strings.Cut(location, "/")
	if len(name) < 3 || strings.Trim(name, bucketNameCharacters) != "" {
		return nil, errors.New("an S3 remote is s3://bucket/prefix; the server goes in AWS_ENDPOINT_URL, and keys in the AWS variables or files")
	}
	if prefix = strings.Trim(prefix, "/"); prefix != "" {
		if !fs.ValidPath(prefix) {
			return nil, errors.New("the prefix of an S3 remote cannot have a part that is empty or only dots")
		}
		prefix += "/"
	}
	server, err := url.Parse(endpoint)
	if endpoint != "" && (err != nil || server.Scheme != "http" && server.Scheme != "https" || server.User != nil || strings.Trim(server.Path, "/") != "") {
		return nil, errors.New("an S3 endpoint is https://HOST[:PORT] or http://HOST[:PORT], without a path or a password")
	}
	client := sync.OnceValues(func() (*s3.Client, error) { return newClient(endpoint) })
	return &bucket{client: client, name: name, prefix: prefix}, nil
}

func (b *bucket) open(ctx context.Context, name string) (body io.ReadCloser, err error) {
	err = b.ask(nil, func(client *s3.Client, route func(*s3.Options)) error {
		object, err := client.GetObject(ctx, &s3.GetObjectInput{Bucket: &b.name, Key: new(b.prefix + name)}, route)
		if err == nil {
			body = object.Body
		}
		return err
	})
	return body, err
}

func (b *bucket) put(ctx context.Context, name string, data []byte, sent meter) error {
	sum := md5.Sum(data)
	return b.ask(sent, func(client *s3.Client, route func(*s3.Options)) error {
		_, err := client.PutObject(ctx, &s3.PutObjectInput{Bucket: &b.name, Key: new(b.prefix + name),
			Body: bytes.NewReader(data), ContentMD5: new(base64.StdEncoding.EncodeToString(sum[:]))}, route)
		return err
	})
}

func (b *bucket) list(ctx context.Context, dir string, each func(cache.File)) error {
	return b.ask(nil, func(client *s3.Client, route func(*s3.Options)) error {
		pages := s3.NewListObjectsV2Paginator(client, &s3.ListObjectsV2Input{Bucket: &b.name, Prefix: new(b.prefix + dir + "/")})
		for pages.HasMorePages() {
			page, err := pages.NextPage(ctx, route)
			if err != nil {
				return err
			}
			for _, object := range page.Contents {
				each(cache.File{Name: strings.TrimPrefix(aws.ToString(object.Key), b.prefix), Size: aws.ToInt64(object.Size)})
			}
		}
		return nil
	})
}

// ask makes a request, and makes it again if the server names another region. That needs no permission, where asking
// for the bucket's location would.
func (b *bucket) ask(sent meter, request func(*s3.Client, func(*s3.Options)) error) error {
	client, err := b.client()
	if err != nil {
		return err
	}
	for redirected := false; ; redirected = true {
		t := &tap{sent: sent}
		err := request(client, func(o *s3.Options) {
			o.Region = cmp.Or(aws.ToString(b.region.Load()), o.Region)
			t.client, t.asked, o.HTTPClient = o.HTTPClient, o.Region, t
		})
		if err == nil {
			return nil
		}
		if t.named == "" || t.named == t.asked || redirected {
			return explain(err, client.Options().Credentials == nil)
		}
		b.region.Store(&t.named)
	}
}

// tap watches a request for what the library does not tell: the progress of its body, and the region in a refusal.
type tap struct {
	client       s3.HTTPClient
	sent         meter
	asked, named string
}

func (t *tap) Do(request *http.Request) (*http.Response, error) {
	if t.sent != nil && request.ContentLength > 0 {
		request.Body = readCloser{io.TeeReader(request.Body, t.sent), request.Body}
	}
	response, err := t.client.Do(request)
	if err == nil && (response.StatusCode == http.StatusMovedPermanently || response.StatusCode == http.StatusBadRequest) {
		body, _ := io.ReadAll(io.LimitReader(response.Body, 1<<16))
		response.Body = readCloser{bytes.NewReader(body), response.Body}
		var refusal struct{ Region string }
		_ = xml.Unmarshal(body, &refusal) // it need not have a body
		t.named = cmp.Or(response.Header.Get("X-Amz-Bucket-Region"), refusal.Region)
	}
	return response, err
}

type readCloser struct {
	io.Reader
	io.Closer
}

// explain leaves out a server's own words, which may quote the credentials.
func explain(err error, anonymous bool) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	refusal, refused := errors.AsType[smithy.APIError](err)
	response, answered := errors.AsType[*smithyhttp.ResponseError](err)
	if !refused || !answered {
		return err
	}
	code := refusal.ErrorCode()
	err = fmt.Errorf("the server says %.64s (status %d)", code, response.HTTPStatusCode())
	switch {
	case code == "NoSuchKey" || code == "NotFound":
		return fs.ErrNotExist
	case code == "ExpiredToken":
		return fmt.Errorf("%w; log in again", err)
	case code == "AccessDenied" && anonymous:
		return fmt.Errorf("%w, and there are no credentials in the AWS variables or files", err)
	}
	return err
}
