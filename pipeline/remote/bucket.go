package remote

import (
	"bytes"
	"cmp"
	"context"
	"crypto/md5"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"

	"example.org/repro/pipeline/digest"
)

// bucket is a remote on an S3 server.
type bucket struct {
	client *minio.Core
	keys   *credentials.Credentials
	name   string
	prefix string // empty, or ending in a slash
}

// newBucket repeats neither argument in its errors, as a user may have put a secret there.
func newBucket(location, endpoint string) (*bucket, error) {
	name, prefix, _ := strings.Cut(location, "/")
	if s3utils.CheckValidBucketName(name) != nil || strings.ContainsAny(name, ":@") || strings.Contains(prefix, "@") && strings.Contains(location, ":") {
		return nil, errors.New("an S3 remote is s3://bucket/prefix; the server goes in AWS_ENDPOINT_URL, and keys in the AWS variables or files")
	}
	if prefix = strings.Trim(prefix, "/"); prefix != "" {
		if !fs.ValidPath(prefix) {
			return nil, errors.New("the prefix of an S3 remote cannot have a part that is empty or only dots")
		}
		prefix += "/"
	}
	server, err := url.Parse(cmp.Or(endpoint, "https://s3.amazonaws.com"))
	if err != nil || server.Scheme != "http" && server.Scheme != "https" || server.User != nil || strings.Trim(server.Path, "/") != "" {
		return nil, errors.New("an S3 endpoint is https://HOST[:PORT] or http://HOST[:PORT], without a path or a password")
	}
	// Without keys, requests are anonymous. No metadata service is asked for any.
	keys := credentials.NewChainCredentials([]credentials.Provider{&credentials.EnvAWS{}, &credentials.FileAWSCredentials{}})
	client, err := minio.NewCore(server.Host, &minio.Options{
		Creds: keys, Secure: server.Scheme == "https", MaxRetries: 3,
		Region: cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")),
	})
	return &bucket{client, keys, name, prefix}, err
}

func (b *bucket) open(ctx context.Context, name string) (io.ReadCloser, error) {
	body, _, _, err := b.client.GetObject(ctx, b.name, b.prefix+name, minio.GetObjectOptions{})
	return body, b.explain(err)
}

// put sends two checksums, as servers differ in which they check.
func (b *bucket) put(ctx context.Context, name string, data []byte, sent meter) error {
	sum := md5.Sum(data)
	_, err := b.client.PutObject(ctx, b.name, b.prefix+name, bytes.NewReader(data), int64(len(data)),
		base64.StdEncoding.EncodeToString(sum[:]), digest.Of(data).String(),
		minio.PutObjectOptions{Progress: sent, DisableContentSha256: true})
	return b.explain(err)
}

func (b *bucket) list(ctx context.Context, dir string, each func(name string, size int64)) error {
	for object := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: b.prefix + dir + "/", Recursive: true}) {
		if object.Err != nil {
			return b.explain(object.Err)
		}
		each(strings.TrimPrefix(object.Key, b.prefix), object.Size)
	}
	return ctx.Err()
}

// explain leaves out a server's own words, which may quote the credentials.
func (b *bucket) explain(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	refusal, ok := errors.AsType[minio.ErrorResponse](err)
	switch {
	case !ok:
		return err
	case refusal.Code == minio.NoSuchKey:
		return fs.ErrNotExist
	}
	err = fmt.Errorf("the server says %.64s (status %d)", refusal.Code, refusal.StatusCode)
	if keys, _ := b.keys.GetWithContext(b.client.CredContext()); keys.AccessKeyID == "" && refusal.Code == minio.AccessDenied {
		return fmt.Errorf("%w, and there are no credentials in the AWS variables or files", err)
	}
	return err
}
