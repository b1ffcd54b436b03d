package partition

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"example.org/repro/stages/artphone/artparams"
)

const prefix = "artphone."

// An axis is a parameter with the range over which it varies.
type axis struct {
	name     string
	field    []int // in artparams.Experiment
	from, to float64
}

func (a axis) at(x float64) float64 { return min(a.from+float64(x*(a.to-a.from)), a.to) }

// A space maps the unit cube to ARTphone's parameters.
type space struct {
	base artparams.Experiment
	axes []axis
}

func (s space) at(x []float64) artparams.Experiment {
	fields := reflect.ValueOf(&s.base).Elem()
	for i, a := range s.axes {
		fields.FieldByIndex(a.field).SetFloat(a.at(x[i]))
	}
	return s.base
}

func (s space) describe(x []float64) string {
	var parts []string
	for i, a := range s.axes {
		parts = append(parts, fmt.Sprintf("%s = %.4g", a.name, a.at(x[i])))
	}
	return strings.Join(parts, ", ")
}

// variables are the numbers of the model and its read-out, each over all of its declared range.
func variables() []axis {
	var list []axis
	for _, f := range reflect.VisibleFields(reflect.TypeFor[artparams.Experiment]()) {
		a := axis{name: f.Tag.Get("param"), field: f.Index}
		_, err := fmt.Sscanf(f.Tag.Get("range"), "[%g,%g]", &a.from, &a.to)
		if err == nil && !slices.Contains([]string{"step", "duration", "plane"}, a.name) {
			list = append(list, a)
		}
	}
	return list
}

// space has its axes in the order of their declaration, so that the order of partition.vary does not matter.
func (p Params) space() (space, error) {
	all := variables()
	ranges, err := requests(p.Search.Vary, all)
	if err != nil {
		return space{}, err
	}
	s := space{base: p.Experiment}
	for _, limits := range all {
		text, named := ranges[limits.name]
		if _, every := ranges["all"]; !named && !every {
			continue
		}
		a := p.usualRange(limits)
		if text != "" {
			if a, err = givenRange(limits, text); err != nil {
				return s, err
			}
		}
		if a.from == a.to {
			return s, fmt.Errorf("%s is %g, so it needs a range: %[1]s=FROM:TO", a.name, a.from)
		}
		s.axes = append(s.axes, a)
	}
	if err := s.at(slices.Repeat([]float64{1}, len(s.axes))).Validate(); err != nil {
		return s, fmt.Errorf("at the upper ends of the ranges, %s", err.Error())
	}
	return s, nil
}

// requests gives the text of each named parameter's range, which may be empty.
func requests(vary []string, all []axis) (map[string]string, error) {
	if len(vary) == 0 {
		return nil, errors.New("name at least one parameter")
	}
	var names []string
	for _, a := range all {
		names = append(names, a.name)
	}
	ranges := map[string]string{}
	for _, entry := range vary {
		name, text, _ := strings.Cut(entry, "=")
		name = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(name)), prefix)
		if !slices.Contains(names, name) && (name != "all" || text != "") {
			return nil, fmt.Errorf("cannot vary %q; give all, or some of %s, each with an optional =FROM:TO", entry, strings.Join(names, ", "))
		}
		if _, twice := ranges[name]; twice {
			return nil, fmt.Errorf("%s is named twice", name)
		}
		ranges[name] = text
	}
	return ranges, nil
}

func (p Params) usualRange(a axis) axis {
	if a.name == "epsilon" || a.name == "eta" {
		a.to = p.Experiment.Plane
		return a
	}
	value := reflect.ValueOf(p.Experiment).FieldByIndex(a.field).Float()
	a.from, a.to = max(a.from, value*(1-p.Search.Spread)), min(a.to, value*(1+p.Search.Spread))
	return a
}

func givenRange(limits axis, text string) (axis, error) {
	left, right, _ := strings.Cut(text, ":")
	from, errFrom := strconv.ParseFloat(strings.TrimSpace(left), 64)
	to, errTo := strconv.ParseFloat(strings.TrimSpace(right), 64)
	if errFrom != nil || errTo != nil || !(limits.from <= from && from < to && to <= limits.to) {
		return limits, fmt.Errorf("%s=%s: the range must be FROM:TO, rising, and within %g:%g", limits.name, text, limits.from, limits.to)
	}
	return axis{limits.name, limits.field, from, to}, nil
}
