// Package study is what repro's commands do, as a library. Open a Study for a Program, and give its methods an Order:
//
//	s, err := study.Open(program, study.Options{})
//	…
//	run, err := s.Run(ctx, study.Order{Seeds: "1-20"})
//
// The zero Options and the zero Order are those of `repro all`. Nothing here prints, or reads a flag.
//
// A method that returns both a value and an error has done its work, and the error is its verdict: ErrDiffers, or what
// is missing from the result.
package study

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"time"

	"github.com/rs/zerolog"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/cache"
	"example.org/repro/study/config"
)

// ErrDiffers is the verdict on two runs that differ, or on a task that has given two results.
var ErrDiffers = errors.New("the results differ")

// The defaults of Options.
const (
	DefaultOut           = "out"
	DefaultRemoteTimeout = 10 * time.Second
)

// Options are a study's folders and settings. None of them changes a result, except through the config.
type Options struct {
	// Config is a file, by default repro.toml if there is one.
	Config string
	// Cache is a folder, by default $REPRO_CACHE, or else repro in the user's cache folder.
	Cache string
	// Out is the output folder.
	Out string
	// Golden is a folder or an archive. By default it is ./golden if that holds a set, and else the program's set.
	Golden string

	// Remote is a folder or s3://bucket/prefix, by default $REPRO_REMOTE or else the config's. NoRemote ignores those.
	Remote   string
	NoRemote bool
	// S3Endpoint is the URL of a server other than Amazon's, by default $AWS_ENDPOINT_URL_S3 or $AWS_ENDPOINT_URL.
	S3Endpoint    string
	RemoteTimeout time.Duration

	// Jobs is how many tasks may compute at once, by default one for each core.
	Jobs int
	// Log gets what the user should know beside the result. The zero Logger is silent.
	Log      zerolog.Logger
	Observer pipeline.Observer
}

// Study is a program with its folders.
type Study struct {
	// Cache is for upkeep. Runs need no help with it.
	Cache *cache.Cache

	program Program
	options Options
	log     *zerolog.Logger
}

// Open creates nothing: a folder is made when something is written to it.
func Open(program Program, options Options) (*Study, error) {
	options.Out = cmp.Or(options.Out, DefaultOut)
	options.Jobs = cmp.Or(max(options.Jobs, 0), runtime.GOMAXPROCS(0))
	info, err := os.Stat(options.Out)
	if err == nil && !info.IsDir() {
		return nil, fmt.Errorf("--out %q is not a folder", options.Out)
	}
	store, err := cache.Open(options.Cache)
	if err != nil {
		return nil, err
	}
	return &Study{store, program, options, &options.Log}, nil
}

func (s *Study) config() (*config.File, error) {
	path := cmp.Or(s.options.Config, config.FileName)
	_, err := os.Lstat(path)
	if s.options.Config == "" && errors.Is(err, fs.ErrNotExist) {
		return &config.File{}, nil
	}
	data, err := pipeline.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the config: %w", err)
	}
	return config.Parse(path, data)
}
