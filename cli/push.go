package cli

import (
	"errors"
	"fmt"
	"slices"

	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/remote"
	"example.org/repro/study"
)

func cachePushCommand() command {
	return command{
		name: "push", args: "[RUN]", summary: "upload a run's results to the remote",
		about: "RUN is an output folder or a run id, and the last run by default. Its results come from the cache.\n" +
			"What the remote has of them already is read, and replaced if it is damaged.",
		examples: []string{"repro cache push --remote /lab/repro", "repro cache push --all --remote s3://lab/repro"},
		differs:  "the remote has a different result under the same key",
		flags: append(remoteFlags(remoteFlag()),
			switchFlag("all", "upload all that the cache has"),
			switchFlag("overwrite", "replace the remote's result where it differs from the cache's"),
			configFlag(), outFlag(), cacheFlag(), jsonFlag()),
		maxArgs: 1,
		run:     runPush,
	}
}

func runPush(c *call) error {
	w, err := c.workspace()
	if err != nil {
		return err
	}
	file, err := c.config()
	if err != nil {
		return err
	}
	r, err := c.openRemote(w.Cache, file, remote.Options{Create: true, Patient: true})
	if err != nil {
		return err
	}
	keys, required, err := c.keysToPush(w)
	if err != nil {
		return err
	}
	pushed, err := r.Push(c.Context.Context, keys, c.Bool("overwrite"))
	if err != nil {
		return err
	}
	c.logConflicts(pushed.Conflicts, c.Bool("overwrite"))
	if c.Bool("json") {
		err = printJSON(c, pushed)
	} else {
		err = c.printf("%s\n", describePush(pushed, r))
	}
	lacking := slices.DeleteFunc(pushed.Lacking, func(key digest.Hash) bool { return required[key] == "" })
	switch {
	case len(lacking) > 0:
		return fmt.Errorf("the cache has no intact result for %s of the run, such as %s; `repro check` or `repro all --rerun` makes them again",
			count(len(lacking), "stage"), required[lacking[0]])
	case err == nil && len(pushed.Conflicts) > 0 && !c.Bool("overwrite"):
		return errDiffers
	}
	return err
}

// keysToPush also names the stages whose results the cache ought to have. A user's own stage may never be cached.
func (c *call) keysToPush(w *study.Workspace) (keys []digest.Hash, required map[digest.Hash]string, err error) {
	if c.Bool("all") {
		if c.Args().Present() {
			return nil, nil, errors.New("give either a run or --all")
		}
		keys, err = w.Cache.Keys()
		return keys, nil, err
	}
	run, err := w.Open(c.Args().First())
	if err != nil {
		return nil, nil, err
	}
	defer run.Close()
	required = map[digest.Hash]string{}
	for _, task := range run.Manifest.Tasks {
		if task.Failure != "" {
			continue
		}
		keys = append(keys, task.Key)
		if !slices.ContainsFunc(run.Manifest.Request.Scripts, func(s manifest.Script) bool { return s.Name == task.Action.Stage }) {
			required[task.Key] = task.ID
		}
	}
	return keys, required, nil
}
