package study

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/script"
	"example.org/repro/study/config"
)

// Order is what is asked for, beyond the config. Its texts are written as on the command line.
type Order struct {
	// From names a run to make again, as Study.Diff takes it. Its settings take the place of the config's.
	From string
	// AllowCommands lets the programs that From names be started.
	AllowCommands bool
	// Models names the models to run. If it is nil they are the config's, or else the default ones.
	Models []string
	// Seeds is as in "1-5,9". Sets are as in "train.rate=0.002", and Varies as in "train.rate=0.001,0.002".
	Seeds        string
	Sets, Varies []string
	// Sweep refuses a run in which nothing is varied.
	Sweep bool
	// Robustness adds the readings of the robustness study.
	Robustness bool
	// Stages limits the run to these stages and what they need.
	Stages []string
	// Shard limits it to one of several parts, as in "3/8". A shard fills the cache, and leaves the output folder alone.
	Shard string
	// Rerun computes cached tasks again, and compares the results with the stored ones.
	Rerun bool
	// Push uploads the results to the remote.
	Push bool
	// Strict makes ErrDiffers the verdict if a claim fails, for any seed at any point.
	Strict bool
}

// chooseModels also declares the parameters of the models that do not run, which a config may still set.
func (p *plan) chooseModels(from *stored) (idle []param.Decl, err error) {
	names, where := p.file.Models, p.file.Where("models")
	switch {
	case p.order.Models != nil:
		names, where = p.order.Models, "--models"
	case from != nil:
		names, where = from.manifest.Request.Models, from.name
	}
	var others Program
	if p.models, others.Models, err = p.program.Models.Choose(names); err != nil {
		return nil, fmt.Errorf("%s: %w", where, err)
	}
	return others.Params()
}

// request applies the order to the config, or to the run that it makes again.
func (p *plan) request(b *config.Builder, from *stored) (manifest.Request, error) {
	var err error
	order, targets, own := p.order, p.order.Stages, p.file.Own
	if from != nil {
		own = from.manifest.Request.Own
	}
	if from == nil {
		err = b.Apply(p.file)
	} else if err = b.Repeat(from.manifest.Request); err != nil {
		err = fmt.Errorf("%s: %w", from.name, err)
	} else if len(targets) == 0 {
		targets = from.manifest.Request.Stages
	}
	if err == nil && order.Robustness {
		err = b.Readings(p.models.Readings())
	}
	if err == nil && order.Seeds != "" {
		err = b.Seeds(order.Seeds)
	}
	for _, text := range order.Sets {
		err = errors.Join(err, b.Set(text))
	}
	for _, text := range order.Varies {
		err = errors.Join(err, b.Vary(text))
	}
	if err != nil {
		return manifest.Request{}, err
	}
	request, err := b.Request()
	if err == nil && order.Sweep && len(request.Points) == 0 {
		err = errors.New("nothing to sweep; give --vary KEY=V1,V2, or a [sweep] section in the config")
	}
	if err == nil && order.Robustness && len(request.Points) < 2 {
		err = errors.New("there is no reading to try; add a [[reading]] to the config")
	}
	request.Models, request.Own = p.models.Names(), own
	request.Stages = slices.Compact(slices.Sorted(slices.Values(targets)))
	return request, err
}

// checkAllowed lists what a stored run would start, unless that is allowed.
func (order Order) checkAllowed(from *stored) error {
	if from == nil || order.AllowCommands || len(from.manifest.Request.Scripts) == 0 {
		return nil
	}
	var list strings.Builder
	for _, s := range from.manifest.Request.Scripts {
		fmt.Fprintf(&list, "\n  %s: %s", s.Name, script.CommandLine(s.Command))
		if len(s.Version) > 0 {
			fmt.Fprintf(&list, "\n  %s, version: %s", s.Name, script.CommandLine(s.Version))
		}
		if len(s.Env) > 0 {
			fmt.Fprintf(&list, "\n  %s is given the variables %s", s.Name, strings.Join(s.Env, ", "))
		}
	}
	return fmt.Errorf("%s would start these commands; if you trust them, add --allow-commands:%s", from.name, &list)
}
