package cli

import (
	"context"
	"errors"

	"github.com/urfave/cli/v2"

	"example.org/repro/pipeline/cache"
	"example.org/repro/pipeline/remote"
	"example.org/repro/study/config"
)

// inspectable is a cache or a remote.
type inspectable interface {
	Dir() string
	Usage() (cache.Usage, error)
	Audit(repair bool) (cache.Usage, []cache.Problem, error)
}

func inspectFlags() []cli.Flag {
	named := &cli.StringFlag{Name: "remote", Usage: "look at `REMOTE`, a folder or s3://bucket/prefix, in place of the cache", TakesFile: true}
	return append(remoteFlags(named), cacheFlag(), jsonFlag())
}

// inspected is the cache, unless the command line itself names a remote.
func (c *call) inspected() (inspectable, error) {
	w, err := c.workspace()
	if err != nil {
		return nil, err
	}
	if c.String("remote") == "" {
		return w.Cache, nil
	}
	r, err := c.openRemote(w.Cache, &config.File{}, remote.Options{Patient: true})
	return inspectedRemote{c.Context.Context, r}, err
}

type inspectedRemote struct {
	ctx    context.Context
	remote *remote.Remote
}

func (i inspectedRemote) Dir() string                 { return i.remote.Location }
func (i inspectedRemote) Usage() (cache.Usage, error) { return i.remote.Usage(i.ctx) }

func (i inspectedRemote) Audit(repair bool) (cache.Usage, []cache.Problem, error) {
	if repair {
		return cache.Usage{}, nil, errors.New("--repair is for the cache; `repro cache push --all` repairs a remote")
	}
	return i.remote.Audit(i.ctx)
}
