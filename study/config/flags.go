package config

import (
	"slices"
	"strings"

	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
)

// Flags spells how a request differs from the defaults, as the words of a command line. Readings have no such form,
// and are left out.
func Flags(r manifest.Request, decls []param.Decl) []string {
	var words []string
	if !slices.Equal(r.Seeds, []int32{1}) {
		words = append(words, "--seeds", manifest.FormatSeeds(r.Seeds))
	}
	var axes []axis
	if !r.HasReadings() {
		axes = axesOf(r.Points)
	}
	for _, d := range decls {
		varied := slices.ContainsFunc(axes, func(a axis) bool { return a.key == d.Key })
		if value, known := r.Params[d.Key]; known && value != d.Default && !varied {
			words = append(words, "--set", string(d.Key)+"="+typed(value, false))
		}
	}
	for _, a := range axes {
		values := make([]string, len(a.values))
		for i, value := range a.values {
			values[i] = typed(value, true)
		}
		words = append(words, "--vary", string(a.key)+"="+strings.Join(values, ","))
	}
	return words
}

// typed spells a value for --set, or as one of several for --vary.
func typed(value param.Value, amongOthers bool) string {
	text := value.String()
	ambiguous := amongOthers && (text == "" || strings.ContainsAny(text, `,[]"`))
	if text != string(value) && (ambiguous || text != strings.TrimSpace(text) || isQuoted(text)) {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}
