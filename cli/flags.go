package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"example.org/repro/study"
)

// Each function makes its flags anew, as the parser keeps state in them.

func configFlag() cli.Flag {
	return &cli.StringFlag{Name: "config", Usage: "read the config from `FILE`", DefaultText: "./repro.toml, if present", TakesFile: true}
}

func outFlag() cli.Flag {
	return &cli.StringFlag{Name: "out", Usage: "the output folder, `DIR`", Value: study.DefaultOut, TakesFile: true}
}

func cacheFlag() cli.Flag {
	return &cli.StringFlag{Name: "cache", Usage: "keep the cache in `DIR`", DefaultText: "$REPRO_CACHE, else repro in your cache folder", TakesFile: true}
}

func goldenFlag() cli.Flag {
	return &cli.StringFlag{Name: "golden", Usage: "the golden set's `DIR`, or an archive", DefaultText: "./golden, else the built-in set", TakesFile: true}
}

func jsonFlag() cli.Flag { return switchFlag("json", "print the result as JSON") }

func jobsFlag() cli.Flag {
	return &cli.IntFlag{Name: "jobs", Aliases: []string{"j"}, Usage: "run up to `N` tasks at once", DefaultText: "all cores"}
}

func quietFlag() cli.Flag {
	return &cli.BoolFlag{Name: "quiet", Aliases: []string{"q"}, Usage: "log only warnings", DisableDefaultText: true}
}

func setFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "set", Usage: "set a parameter, `KEY=VALUE`; `repro reference` lists them"}
}

func seedsFlag() cli.Flag {
	return &cli.StringFlag{Name: "seeds", Usage: "run these `SEEDS`, such as 7, 1-20 or 1-5,9", DefaultText: "1"}
}

func shardFlag() cli.Flag {
	return &cli.StringFlag{Name: "shard", Usage: "compute only part `I/N` of the run, into the cache; I counts from 1"}
}

func switchFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

func remoteFlag() cli.Flag {
	return &cli.StringFlag{Name: "remote", Usage: "share results through `REMOTE`, a folder or s3://bucket/prefix",
		DefaultText: "$REPRO_REMOTE, else the config's", TakesFile: true}
}

// remoteFlags has the flag that names a remote, and those that say how to reach it.
func remoteFlags(named cli.Flag) []cli.Flag {
	return []cli.Flag{
		named,
		&cli.StringFlag{Name: "s3-endpoint", Usage: "the S3 server's `URL`", DefaultText: "$AWS_ENDPOINT_URL_S3, $AWS_ENDPOINT_URL, else Amazon's"},
		&cli.DurationFlag{Name: "remote-timeout", Usage: "give the remote up after waiting for `TIME`", Value: study.DefaultRemoteTimeout,
			EnvVars: []string{"REPRO_REMOTE_TIMEOUT"}},
	}
}

// options reads the flags for folders and settings. It refuses the values that study would take for its defaults.
func (c *call) options() (study.Options, error) {
	o := study.Options{
		Config: c.String("config"), Cache: c.String("cache"), Out: c.String("out"), Golden: c.String("golden"),
		Remote: c.String("remote"), NoRemote: c.IsSet("remote"), S3Endpoint: c.String("s3-endpoint"), RemoteTimeout: c.Duration("remote-timeout"),
		Jobs: c.Int("jobs"), Log: c.log, Observer: c.progress(),
	}
	switch {
	case o.Out == "":
		return o, errors.New(`--out "" is not a folder`)
	case c.IsSet("jobs") && o.Jobs < 1:
		return o, fmt.Errorf("--jobs must be at least 1, not %d", o.Jobs)
	case c.IsSet("remote-timeout") && o.RemoteTimeout <= 0:
		return o, fmt.Errorf("--remote-timeout must be more than 0, not %s", o.RemoteTimeout)
	case c.IsSet("shard") && c.String("shard") == "":
		return o, errors.New(`--shard: expected I/N, found ""`)
	}
	return o, nil
}

// order reads the flags that say what a run is.
func (c *call) order(stages ...string) study.Order {
	return study.Order{
		From: c.String("from"), AllowCommands: c.Bool("allow-commands"), Stages: stages, Shard: c.String("shard"),
		Seeds: c.String("seeds"), Sets: c.StringSlice("set"), Varies: c.StringSlice("vary"), Rerun: c.Bool("rerun"), Push: c.Bool("push"),
	}
}

// planFlags say what a run is.
func planFlags() []cli.Flag {
	return append([]cli.Flag{
		configFlag(), setFlag(), seedsFlag(),
		&cli.StringSliceFlag{Name: "vary", Usage: "sweep a parameter, `KEY=V1,V2` or KEY=FROM:TO:N"},
		&cli.StringFlag{Name: "from", Usage: "make a `RUN` again, in place of the config: a manifest, folder, archive, run id or golden", TakesFile: true},
		outFlag(), cacheFlag(), jsonFlag(),
	}, remoteFlags(remoteFlag())...)
}

// executeFlags are those of every command that runs stages.
func executeFlags(more ...cli.Flag) []cli.Flag {
	return slices.Concat(planFlags(), []cli.Flag{
		jobsFlag(), quietFlag(),
		switchFlag("rerun", "compute cached tasks again, and compare with the stored results"),
		switchFlag("push", "upload the run's results to the remote"),
		switchFlag("allow-commands", "let the run named by --from start its programs"),
	}, more)
}

// withCommonFlags lets a script pass one list of flags to every command. Those that mean nothing to a command are
// left out of its help.
func withCommonFlags(flags []cli.Flag) []cli.Flag {
	flags = slices.Clone(flags)
	for _, common := range []cli.Flag{
		configFlag(), setFlag(), seedsFlag(), jobsFlag(), outFlag(), cacheFlag(), goldenFlag(), remoteFlag(), jsonFlag(), quietFlag(),
		shardFlag(), // for a clear refusal
	} {
		if hasFlag(flags, common.Names()[0]) {
			continue
		}
		switch flag := common.(type) {
		case *cli.StringFlag:
			flag.Hidden = true
		case *cli.StringSliceFlag:
			flag.Hidden = true
		case *cli.IntFlag:
			flag.Hidden = true
		case *cli.BoolFlag:
			flag.Hidden = true
		}
		flags = append(flags, common)
	}
	return flags
}

func hasFlag(flags []cli.Flag, name string) bool {
	return slices.ContainsFunc(flags, func(f cli.Flag) bool { return f.Names()[0] == name })
}
