package manifest

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"example.org/repro/pipeline/digest"
	"example.org/repro/pipeline/param"
)

// Action is everything that a task's outputs depend on, in the clear.
type Action struct {
	Stage string `json:"stage"`
	// Params has the parameters that the stage reads, with its seed and variant.
	Params param.Values `json:"params,omitempty"`
	// Files has users' files, by the parameter or path that names them.
	Files digest.Index `json:"files,omitempty"`
	// Inputs has the input tables.
	Inputs digest.Index `json:"inputs,omitempty"`
	// Environment has what a user's program depends on beside its files: platform, interpreter, variables.
	Environment digest.Index `json:"environment,omitempty"`
	// Code has the stage's source packages, and the other modules that they import.
	Code digest.Index `json:"code,omitempty"`
}

// The keys under which a task's seed and variant stand among its parameters.
const (
	SeedKey    param.Key = "seed"
	VariantKey param.Key = "network"
)

// Place is where a task stands in any run, whatever a sweep varies.
type Place struct {
	stage         string
	seed, variant param.Value
}

// Place gives the action's stage, seed and variant.
func (a *Action) Place() Place { return Place{a.Stage, a.Params[SeedKey], a.Params[VariantKey]} }

// Key is the action key. Every name and value is prefixed with its length, so no two actions share an encoding.
func (a *Action) Key() digest.Hash {
	text := appendField(make([]byte, 0, 2048), a.Stage)
	for _, key := range a.Params.Keys() {
		text = appendField(appendField(text, string(key)), string(a.Params[key]))
	}
	for _, index := range []digest.Index{a.Files, a.Inputs, a.Environment, a.Code} {
		text = append(text, '\n')
		for _, name := range slices.Sorted(maps.Keys(index)) {
			hash := index[name]
			text = append(appendField(text, name), hash[:]...)
		}
	}
	return digest.Of(text)
}

func appendField(text []byte, field string) []byte {
	return append(append(strconv.AppendInt(text, int64(len(field)), 10), ':'), field...)
}

// Cause is a kind of difference between two actions.
type Cause string

// The causes, in the order in which Changes lists them.
const (
	ByParameter   Cause = "parameter"
	ByFile        Cause = "file"
	ByInput       Cause = "input"
	ByEnvironment Cause = "environment"
	ByCode        Cause = "code"
)

// Change is one difference between two actions. Old and New are values or short hashes, and empty where absent.
type Change struct {
	Cause Cause  `json:"cause"`
	Name  string `json:"name"`
	Old   string `json:"old"`
	New   string `json:"new"`
}

func (c Change) String() string {
	if c.Cause == ByParameter {
		return c.Name + ": " + cmp.Or(c.Old, "(unset)") + " → " + cmp.Or(c.New, "(unset)")
	}
	subject := map[Cause]string{ByFile: "file ", ByInput: "input table ", ByEnvironment: "environment: ", ByCode: "code: "}
	switch {
	case c.Old == "":
		return subject[c.Cause] + c.Name + " is new"
	case c.New == "":
		return subject[c.Cause] + c.Name + " is gone"
	}
	return subject[c.Cause] + c.Name + " changed"
}

// Changes lists how a differs from an earlier action. It is empty exactly when their keys are equal.
func (a *Action) Changes(earlier *Action) []Change {
	return slices.Concat(
		changes(ByParameter, earlier.Params, a.Params, param.Value.String),
		changes(ByFile, earlier.Files, a.Files, digest.Hash.Short),
		changes(ByInput, earlier.Inputs, a.Inputs, digest.Hash.Short),
		changes(ByEnvironment, earlier.Environment, a.Environment, digest.Hash.Short),
		changes(ByCode, earlier.Code, a.Code, digest.Hash.Short))
}

func changes[K ~string, V comparable](cause Cause, before, after map[K]V, show func(V) string) []Change {
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(names)
	var found []Change
	for _, name := range slices.Compact(names) {
		was, inBefore := before[name]
		is, inAfter := after[name]
		if inBefore == inAfter && was == is {
			continue
		}
		change := Change{Cause: cause, Name: string(name)}
		if inBefore {
			change.Old = show(was)
		}
		if inAfter {
			change.New = show(is)
		}
		found = append(found, change)
	}
	return found
}
