package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v2"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/cache"
	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/remote"
	"example.org/repro/study/config"
)

func remoteFlag() cli.Flag {
	return &cli.StringFlag{Name: "remote", Usage: "share results through `REMOTE`, a folder or s3://bucket/prefix",
		DefaultText: "$REPRO_REMOTE, else the config's", TakesFile: true}
}

// remoteFlags has the flag that names a remote, and those that say how to reach it.
func remoteFlags(named cli.Flag) []cli.Flag {
	return []cli.Flag{
		named,
		&cli.StringFlag{Name: "s3-endpoint", Usage: "the S3 server's `URL`", DefaultText: "$AWS_ENDPOINT_URL_S3, $AWS_ENDPOINT_URL, else Amazon's"},
		&cli.DurationFlag{Name: "remote-timeout", Usage: "give the remote up after waiting for `TIME`", Value: 10 * time.Second,
			EnvVars: []string{"REPRO_REMOTE_TIMEOUT"}},
	}
}

var errNoRemote = errors.New("there is no remote; give --remote, set REPRO_REMOTE, or put `remote` in the config")

// openRemote completes the options from the flags, the environment and the config. It gives nil if they name no remote.
func (c *call) openRemote(local *cache.Cache, file *config.File, options remote.Options) (*remote.Remote, error) {
	if options.Location = c.String("remote"); !c.IsSet("remote") {
		options.Location = cmp.Or(os.Getenv("REPRO_REMOTE"), file.Remote)
	}
	if options.Location == "" {
		if options.Create || options.Patient {
			return nil, errNoRemote
		}
		return nil, nil
	}
	options.Endpoint = cmp.Or(c.String("s3-endpoint"), os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"))
	if options.Timeout = c.Duration("remote-timeout"); options.Timeout <= 0 {
		return nil, fmt.Errorf("--remote-timeout must be more than 0, not %s", options.Timeout)
	}
	options.Warn = func(err error) { c.log.Warn().Msgf("%v; going on without it", err) }
	return remote.Open(local, options)
}

// share does what a run owes its remote once it has its results. A failure is a warning, as the run is sound without.
func (f *finished) share() {
	ctx, r := f.Context.Context, f.remote
	if r == nil || ctx.Err() != nil {
		return
	}
	var keys, unaudited []digest.Hash
	for _, o := range f.result.Outcomes {
		if o.Status == pipeline.Cached || o.Status == pipeline.Ran {
			keys = append(keys, o.Key)
		}
		if o.Status == pipeline.Ran && len(o.Unstable) == 0 {
			unaudited = append(unaudited, o.Key)
		}
	}
	switch {
	case f.Bool("push") && r.Err() != nil:
		f.log.Info().Msg("nothing was pushed; `repro cache push` does it later")
	case f.Bool("push"):
		pushed, err := r.Push(ctx, keys, false)
		if f.conflicts = pushed.Conflicts; err != nil {
			f.log.Warn().Msgf("the push is incomplete: %v", err)
			break
		}
		f.log.Info().Msg(describePush(pushed, r))
	case f.engine.Rerun:
		f.conflicts = r.Compare(ctx, unaudited)
	}
	f.logConflicts(f.conflicts, false)
}

func (c *call) logConflicts(conflicts []remote.Conflict, overwritten bool) {
	outcome := "the remote keeps its own, which `repro cache push --overwrite` replaces"
	if overwritten {
		outcome = "the remote now has the cache's"
	}
	for _, conflict := range conflicts {
		c.log.Error().Msgf("%v; %s", conflict, outcome)
	}
}

func describePush(pushed remote.Pushed, r *remote.Remote) string {
	text := fmt.Sprintf("Pushed %s and %s (%s) to %s", count(pushed.Records, "action record"), count(pushed.Objects, "object"),
		humanize.Bytes(uint64(pushed.Bytes)), r.Location)
	if pushed.Repaired > 0 {
		text += "; " + count(pushed.Repaired, "damaged file") + " repaired"
	}
	return text + "."
}
