package study

import (
	"cmp"
	"context"
	"errors"
	"os"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/cache"
	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/remote"
	"example.org/repro/study/config"
)

// openRemote completes the options. It gives nil if no remote is named and none is needed.
func (s *Study) openRemote(file *config.File, options remote.Options) (*remote.Remote, error) {
	options.Location = s.options.Remote
	if !s.options.NoRemote {
		options.Location = cmp.Or(options.Location, os.Getenv("REPRO_REMOTE"), file.Remote)
	}
	switch {
	case options.Location == "" && (options.Create || options.Patient):
		return nil, errors.New("there is no remote; give --remote, set REPRO_REMOTE, or put `remote` in the config")
	case options.Location == "":
		return nil, nil
	}
	options.Endpoint = cmp.Or(s.options.S3Endpoint, os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"))
	options.Timeout = cmp.Or(s.options.RemoteTimeout, DefaultRemoteTimeout)
	options.Warn = func(err error) { s.log.Warn().Msgf("%v; going on without it", err) }
	return remote.Open(s.Cache, options)
}

// share pushes a run's results, or else compares those that it computed with the remote's. A failure is a warning, as
// the run is sound without.
func (p *plan) share(ctx context.Context, result *pipeline.Result) {
	if p.remote == nil || ctx.Err() != nil {
		return
	}
	var keys []digest.Hash
	for _, o := range result.Outcomes {
		if len(o.Unstable) == 0 && (o.Status == pipeline.Ran || o.Status == pipeline.Cached && p.order.Push) {
			keys = append(keys, o.Key)
		}
	}
	var conflicts []remote.Conflict
	switch {
	case !p.order.Push:
		conflicts = p.remote.Compare(ctx, keys)
	case p.remote.Err() != nil:
		p.log.Info().Msg("nothing was pushed; `repro cache push` does it later")
	default:
		pushed, err := p.remote.Push(ctx, keys, false)
		conflicts = pushed.Conflicts
		if err != nil {
			p.log.Warn().Msgf("the push is incomplete: %v", err)
			break
		}
		p.log.Info().Msg(Pushed{pushed, p.remote.Location}.String())
	}
	if len(conflicts) == 0 {
		return
	}
	marked := p.markConflicts(conflicts, false)
	for _, o := range result.Outcomes {
		if marked[o.Key] {
			o.Unstable = []string{cache.UnknownTables}
		}
	}
}

// markConflicts tells of the keys under which the remote has another result, and has the cache remember them.
func (s *Study) markConflicts(conflicts []remote.Conflict, overwritten bool) map[digest.Hash]bool {
	outcome := "the remote keeps its own, which `repro cache push --overwrite` replaces"
	if overwritten {
		outcome = "the remote now has the cache's"
	}
	marked := map[digest.Hash]bool{}
	for _, conflict := range conflicts {
		marked[conflict.Key] = true
		s.log.Error().Msgf("%v; %s", conflict, outcome)
		if err := s.Cache.MarkUnstable(conflict.Key, nil); err != nil {
			s.log.Warn().Msgf("later runs will not know of it: %v", err)
		}
	}
	return marked
}

// Usage measures the cache, or the remote if Options names one. It also says where that is.
func (s *Study) Usage(ctx context.Context) (where string, usage cache.Usage, err error) {
	if s.options.Remote == "" {
		usage, err = s.Cache.Usage()
		return s.Cache.Dir(), usage, err
	}
	r, err := s.openRemote(&config.File{}, remote.Options{Patient: true})
	if err != nil {
		return "", usage, err
	}
	usage, err = r.Usage(ctx)
	return r.Location, usage, err
}

// Audit hashes every file of the cache, or of the remote if Options names one. To repair is to remove the damaged ones.
func (s *Study) Audit(ctx context.Context, repair bool) (cache.Usage, []cache.Problem, error) {
	if s.options.Remote == "" {
		return s.Cache.Audit(repair)
	}
	r, err := s.openRemote(&config.File{}, remote.Options{Patient: true})
	if repair {
		err = errors.New("--repair is for the cache; `repro cache push --all` repairs a remote")
	}
	if err != nil {
		return cache.Usage{}, nil, err
	}
	return r.Audit(ctx)
}
