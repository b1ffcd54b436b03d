package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/remote"
)

// PushOptions say what to upload.
type PushOptions struct {
	// Run is named as for Diff. All stands in its place for all that the cache has.
	Run string
	All bool
	// Overwrite replaces the remote's result where it differs, and uploads non-deterministic results too.
	Overwrite bool
}

// Pushed is what a push did.
type Pushed struct {
	remote.Pushed
	Location string `json:"-"`
}

func (p Pushed) String() string {
	text := fmt.Sprintf("Pushed %s and %s (%s) to %s", english.Plural(p.Records, "action record", ""),
		english.Plural(p.Objects, "object", ""), humanize.Bytes(uint64(p.Bytes)), p.Location)
	if p.Repaired > 0 {
		text += "; " + english.Plural(p.Repaired, "damaged file", "") + " repaired"
	}
	return text + "."
}

// Push uploads results from the cache to the remote. Its verdict is an error if the cache lacks part of the run, and
// ErrDiffers if the remote keeps another result or the run has a non-deterministic one.
func (s *Study) Push(ctx context.Context, options PushOptions) (*Pushed, error) {
	file, err := s.config()
	if err != nil {
		return nil, err
	}
	r, err := s.openRemote(file, remote.Options{Create: true, Patient: true})
	if err != nil {
		return nil, err
	}
	keys, required, err := s.keysToPush(options)
	if err != nil {
		return nil, err
	}
	var verdict error
	keys = slices.DeleteFunc(keys, func(key digest.Hash) bool {
		if options.Overwrite || s.Cache.Unstable(key) == nil {
			return false
		}
		if record, err := s.Cache.Record(key); err == nil {
			s.log.Error().Msgf("non-determinism: stage %s has given two results under the key %s, so it is not pushed", record.Action.Stage, key.Short())
		}
		if !options.All { // the whole cache may hold a mark from a fault that was mended long ago
			verdict = ErrDiffers
		}
		return true
	})
	pushed, err := r.Push(ctx, keys, options.Overwrite)
	s.markConflicts(pushed.Conflicts, options.Overwrite)
	lacking := slices.DeleteFunc(pushed.Lacking, func(key digest.Hash) bool { return required[key] == "" })
	switch {
	case err != nil:
		return nil, err
	case len(lacking) > 0:
		verdict = fmt.Errorf("the cache has no intact result for %s of the run, such as %s; `repro check` or `repro all --rerun` makes them again",
			english.Plural(len(lacking), "task", ""), required[lacking[0]])
	case len(pushed.Conflicts) > 0 && !options.Overwrite:
		verdict = ErrDiffers
	}
	return &Pushed{pushed, r.Location}, verdict
}

// keysToPush also names the tasks whose results the cache ought to have. A user's own stage may never be cached.
func (s *Study) keysToPush(options PushOptions) (keys []digest.Hash, required map[digest.Hash]string, err error) {
	if options.All && options.Run != "" {
		return nil, nil, errors.New("give either a run or --all")
	}
	if options.All {
		keys, err = s.Cache.Keys()
		return keys, nil, err
	}
	run, err := s.open(options.Run)
	if err != nil {
		return nil, nil, err
	}
	defer run.close()
	required = map[digest.Hash]string{}
	for _, task := range run.manifest.Tasks {
		if task.Failure != "" {
			continue
		}
		keys = append(keys, task.Key)
		if !slices.ContainsFunc(run.manifest.Request.Scripts, func(s manifest.Script) bool { return s.Name == task.Action.Stage }) {
			required[task.Key] = task.ID
		}
	}
	return keys, required, nil
}

// Pull downloads what the cache lacks of a run. It computes nothing and starts no program. Its verdict is an error if
// the remote lacks part of the run.
func (s *Study) Pull(ctx context.Context, order Order) (*pipeline.Result, error) {
	p, err := s.plan(ctx, order, toLook)
	if err != nil {
		return nil, err
	}
	r, err := s.openRemote(p.file, remote.Options{Patient: true})
	if err != nil {
		return nil, err
	}
	warn := r.Warn
	r.Warn = func(err error) {
		if r.Err() == nil { // or else it ends the pull
			warn(err)
		}
	}
	p.engine.Remote = r
	result := p.engine.Pull(ctx, p.graph, p.tasks)
	if err := cmp.Or(context.Cause(ctx), r.Err()); err != nil {
		return nil, fmt.Errorf("the pull is incomplete: %w", err)
	}
	var own, lacking []string
	var unfetched []digest.Hash
	for _, o := range result.Outcomes {
		if o.Status == pipeline.Cached {
			continue
		}
		if len(o.Tables) > 0 { // the cache has a record, which the remote's may contradict
			unfetched = append(unfetched, o.Key)
		}
		if p.needsOwn(o.Task) {
			own = append(own, o.ID)
		} else {
			lacking = append(lacking, o.ID)
		}
	}
	s.markConflicts(r.Compare(ctx, unfetched), false)
	if len(own) > 0 {
		s.log.Warn().Msgf("not pulled: %s of your own or after them, whose keys depend on the programs here", english.Plural(len(own), "task", ""))
	}
	if len(lacking) > 0 {
		return result, fmt.Errorf("the remote has no intact result for %s, such as %s", english.Plural(len(lacking), "task", ""), lacking[0])
	}
	return result, nil
}
