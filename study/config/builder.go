package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"example.org/repro/pipeline/home"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/param"
	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/suggest"
	"example.org/repro/stages"
)

// Builder collects a request. It starts from the defaults, and what is added later takes precedence.
type Builder struct {
	decls   map[param.Key]param.Decl
	values  param.Values
	origins map[param.Key]string
	idle    map[param.Key]bool
	seeds   []int32
	axes    []axis
	points  []manifest.Point // readings, or the points of a manifest
	spare   []manifest.Point // the readings of a config that has a sweep too
}

// NewBuilder starts with seed 1 and every parameter's default. The idle parameters are those of models that do not run:
// a config may set them, to no effect.
func NewBuilder(decls []param.Decl, idle ...param.Decl) *Builder {
	b := &Builder{decls: map[param.Key]param.Decl{}, values: param.Values{}, origins: map[param.Key]string{}, idle: map[param.Key]bool{}, seeds: []int32{1}}
	for i, d := range slices.Concat(idle, decls) {
		b.decls[d.Key], b.values[d.Key], b.idle[d.Key] = d, d.Default, i < len(idle)
	}
	return b
}

func (b *Builder) decl(name string) (param.Decl, error) {
	key := param.Key(strings.ToLower(strings.TrimSpace(name)))
	if d, known := b.decls[key]; known {
		return d, nil
	}
	if key == seedsKey || key == "seed" {
		return param.Decl{}, errors.New("the seed is not a parameter; use --seeds, or seeds at the top of the config")
	}
	return param.Decl{}, suggest.Unknown("parameter", key, b.values.Keys())
}

// assignment splits KEY=TEXT.
func (b *Builder) assignment(text string) (param.Decl, string, error) {
	name, value, found := strings.Cut(text, "=")
	if !found {
		return param.Decl{}, "", errors.New("expected KEY=VALUE")
	}
	d, err := b.decl(name)
	if b.idle[d.Key] {
		err = fmt.Errorf("%s belongs to a model that this run does not have; see --models", d.Key)
	}
	return d, value, err
}

// parse checks a value from the command line. A text may be quoted as a CSV cell is.
func parse(d param.Decl, text string) (param.Value, error) {
	if text = strings.TrimSpace(text); isQuoted(text) && !d.List {
		text = strings.ReplaceAll(text[1:len(text)-1], `""`, `"`)
	}
	return parseExactly(d, text)
}

func isQuoted(text string) bool { return len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"' }

// parseExactly checks a value from a file, where a text's spaces and quotes are part of it.
func parseExactly(d param.Decl, text string) (value param.Value, err error) {
	if d.Kind == param.File && text != "" {
		text = home.Shorten(filepath.ToSlash(filepath.Clean(home.Expand(text))))
	}
	if d.Kind == param.String {
		text = home.ShortenAll(text)
	}
	if d.List {
		value, err = d.Parse(text)
	} else {
		value, err = d.ParseElement(text)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", d.Key, err)
	}
	return value, nil
}

// Set applies one --set KEY=VALUE. The key is then no longer varied.
func (b *Builder) Set(text string) error {
	d, typed, err := b.assignment(text)
	var value param.Value
	if err == nil {
		value, err = parse(d, typed)
	}
	if err != nil {
		return fmt.Errorf("--set %s: %w", text, err)
	}
	b.values[d.Key], b.origins[d.Key] = value, "--set "+text
	b.axes = slices.DeleteFunc(b.axes, func(a axis) bool { return a.key == d.Key })
	return nil
}

// Repeat starts from the request of an earlier run. A parameter added since takes the value that describes that run.
func (b *Builder) Repeat(r manifest.Request) (err error) {
	values, err := b.recheck(r.Params)
	if err != nil {
		return err
	}
	for key, d := range b.decls {
		b.values[key] = cmp.Or(values[key], d.Before, d.Default)
	}
	if b.seeds, err = ParseSeeds(manifest.FormatSeeds(r.Seeds)); err != nil {
		return err
	}
	for _, point := range r.Points {
		if point.Params, err = b.recheck(point.Params); err != nil {
			return err
		}
		b.points = append(b.points, point)
	}
	if r.HasReadings() {
		return checkReadings(b.points)
	}
	// As axes, the keys of a sweep give way to --set and --vary.
	b.axes = axesOf(b.points)
	points, _ := grid(b.axes) // one that is too large has none
	alike := func(p, q manifest.Point) bool { return len(p.Labels) > 0 && maps.Equal(p.Params, q.Params) }
	if len(b.points) > 0 && !slices.EqualFunc(points, b.points, alike) {
		return errors.New("its points are not a grid")
	}
	b.points = nil
	return nil
}

// checkReadings makes sure that names tell the points apart, since tasks with the same labels are taken to be the same.
func checkReadings(points []manifest.Point) error {
	seen := map[stage.Label]bool{}
	for _, point := range points {
		if !stage.IsReading(point.Labels) || seen[point.Labels[0]] {
			return errors.New("its readings do not each have a name of their own")
		}
		seen[point.Labels[0]] = true
	}
	return nil
}

func (b *Builder) recheck(values param.Values) (param.Values, error) {
	checked := param.Values{}
	for _, key := range values.Keys() {
		d, err := b.decl(string(key))
		if err != nil {
			return nil, err
		}
		if checked[d.Key], err = parseExactly(d, values[key].String()); err != nil {
			return nil, err
		}
	}
	return checked, nil
}

// Request is what has been collected.
func (b *Builder) Request() (manifest.Request, error) {
	b.dropIdle()
	r := manifest.Request{Seeds: b.seeds, Params: b.values, Points: b.points}
	if len(b.axes) == 0 {
		return r, nil
	}
	if len(b.points) > 0 {
		return r, errors.New("a run has either a sweep or readings, not both")
	}
	var err error
	r.Points, err = grid(b.axes)
	return r, err
}

// dropIdle leaves out the idle parameters, with the axes and readings that change nothing else.
func (b *Builder) dropIdle() {
	idle := func(key param.Key, _ param.Value) bool { return b.idle[key] }
	maps.DeleteFunc(b.values, idle)
	b.axes = slices.DeleteFunc(b.axes, func(a axis) bool { return b.idle[a.key] })
	b.points = slices.DeleteFunc(b.points, func(p manifest.Point) bool {
		changes := len(p.Params)
		maps.DeleteFunc(p.Params, idle)
		return changes > 0 && len(p.Params) == 0
	})
}

// Readings makes the points the defaults, the models' readings and then the config's, in the place of a sweep. One of
// the config's prevails over a model's of the same name.
func (b *Builder) Readings(readings []stages.Reading) error {
	own := slices.DeleteFunc(slices.Concat(b.points, b.spare), func(p manifest.Point) bool { return len(p.Params) == 0 })
	b.points, b.axes = []manifest.Point{readingNamed(defaultReading)}, nil
	for _, reading := range readings {
		point := readingNamed(reading.Name)
		if slices.ContainsFunc(own, func(p manifest.Point) bool { return p.Labels[0] == point.Labels[0] }) {
			continue
		}
		for _, setting := range reading.Settings {
			d, typed, err := b.assignment(setting)
			if err == nil {
				point.Params[d.Key], err = parse(d, typed)
			}
			if err != nil {
				return fmt.Errorf("the reading %q: %w", reading.Name, err)
			}
		}
		b.points = append(b.points, point)
	}
	b.points = append(b.points, own...)
	return checkReadings(b.points)
}

// defaultReading is the name of the reading that changes nothing.
const defaultReading = "default"

func readingNamed(name string) manifest.Point {
	return manifest.Point{Labels: []stage.Label{{Name: stage.Reading, Value: name}}, Params: param.Values{}}
}

// FlagNames reports whether --set or --vary gave a parameter the file at path.
func (b *Builder) FlagNames(path string) bool {
	for key, d := range b.decls {
		if d.Kind != param.File || !b.fromFlag(key) {
			continue
		}
		values := []param.Value{b.values[key]}
		if i := slices.IndexFunc(b.axes, func(a axis) bool { return a.key == key }); i >= 0 {
			values = b.axes[i].values
		}
		if slices.Contains(values, param.Text(path)) {
			return true
		}
	}
	return false
}

func (b *Builder) fromFlag(key param.Key) bool { return strings.HasPrefix(b.origins[key], "--") }

// Locate adds to a stage's complaint about a parameter the place where it was set.
func (b *Builder) Locate(err error) error {
	if blamed, ok := errors.AsType[*stage.ParamError](err); ok && b.origins[param.Key(blamed.Key)] != "" {
		return fmt.Errorf("%s: %w", b.origins[param.Key(blamed.Key)], err)
	}
	return err
}
