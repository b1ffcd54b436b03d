package config

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/stage"
)

// Write spells a request as a config, for a folder in which its input files have moved to new paths.
func Write(r manifest.Request, decls []param.Decl, moved map[string]string) []byte {
	var out bytes.Buffer
	spell := func(key param.Key, value param.Value) param.Value {
		isFile := slices.ContainsFunc(decls, func(d param.Decl) bool { return d.Key == key && d.Kind == param.File })
		if path, read := moved[value.String()]; isFile && read {
			return param.Text(path)
		}
		return value
	}
	assign := func(values param.Values) {
		for _, key := range values.Keys() {
			writeValue(&out, string(key), spell(key, values[key]))
		}
	}
	fmt.Fprintf(&out, "# Every setting of the run, whether it came from a config, a flag or a default.\n\n%s = %q\n\n", seedsKey, manifest.FormatSeeds(r.Seeds))
	if r.Models != nil {
		_ = toml.NewEncoder(&out).Encode(map[string][]string{"models": r.Models}) // strings cannot fail
	}
	assign(r.Params)

	switch {
	case r.HasReadings():
		for _, point := range r.Points[1:] { // the first is the defaults
			fmt.Fprintf(&out, "\n[[%s]]\n", stage.Reading)
			writeValue(&out, "name", param.Text(point.Labels[0].Value))
			assign(point.Params)
		}
	case len(r.Points) > 0:
		fmt.Fprintf(&out, "\n[%s]\n", sweepKey)
		for _, a := range axesOf(r.Points) {
			for i, value := range a.values {
				a.values[i] = spell(a.key, value)
			}
			writeValue(&out, string(a.key), param.List(a.values))
		}
	}
	for _, s := range r.Scripts {
		writeScript(&out, s)
	}
	if own, _ := toml.Marshal(r.Own); len(own) > 0 { // strings and numbers cannot fail
		fmt.Fprintf(&out, "\n%s", own)
	}
	return out.Bytes()
}

func writeValue(out *bytes.Buffer, key string, value param.Value) {
	out.WriteString(key + " = " + string(value) + "\n")
}

func writeScript(out *bytes.Buffer, s manifest.Script) {
	params := s.Params // they are TOML already
	s.Params = nil
	out.WriteString("\n[[stage]]\n")
	_ = toml.NewEncoder(out).SetTablesInline(true).Encode(s) // strings cannot fail
	for _, key := range params.Keys() {
		writeValue(out, "params."+string(key), params[key])
	}
}
