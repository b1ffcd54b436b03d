// Package network stands between the model's tables and its kernel.
package network

import (
	"errors"

	"example.org/repro/pipeline/stage"
	"example.org/repro/simkernel/cheyette"
	"example.org/repro/stages/cheyette/cheyrows"
)

// Params says which network is meant, and how its units behave.
type Params struct {
	stage.Replicate
	Fatigue float64 `param:"cheyette.fatigue" default:"0.2" range:"[0,0.99]" source:"reading" doc:"D, the share of its output that a wholly fatigued unit loses. The paper's equation 3 gives 0.2, and its prose 0.8. The control has 0."`
	Elbow   float64 `param:"cheyette.elbow" default:"0.15" range:"[0,100]" source:"reading" doc:"The net input at which an inhibitory unit's slope goes from 1 to 2."`
}

// Config is that of the kernel.
func (p Params) Config(sizes cheyette.Sizes) cheyette.Config {
	c := cheyette.Config{Sizes: sizes, Elbow: float32(p.Elbow)}
	if p.Network != cheyrows.Control {
		c.Depth = float32(p.Fatigue)
	}
	return c
}

// Whose starts the network's rows.
func (p Params) Whose() cheyrows.Replicate {
	return cheyrows.Replicate{Seed: p.Seed, Network: p.Network}
}

// rowBytes is about what a weight takes as a row, in columns and in a file.
const rowBytes = 200

// Bytes estimates the memory of a stage that holds a network and its table of weights.
func Bytes(s cheyette.Sizes) int64 {
	return s.Bytes() + rowBytes*int64(s.Connections())
}

// Write sets the table of weights.
func (p Params) Write(env *stage.Env, w cheyette.Weights) error {
	var rows []cheyrows.Weight
	for _, l := range w {
		for i, value := range l.Values {
			rows = append(rows, cheyrows.Weight{
				Replicate: p.Whose(), From: l.From.Name, To: l.To.Name, FromUnit: int16(i/l.To.Units + 1), ToUnit: int16(i%l.To.Units + 1), Value: value,
			})
		}
	}
	return stage.Write(env, cheyrows.Weights, rows)
}

// Read gives the trained network.
func (p Params) Read(env *stage.Env) (cheyette.Config, cheyette.Weights, error) {
	rows, err := stage.Read(env, cheyrows.Weights)
	if err != nil {
		return cheyette.Config{}, nil, err
	}
	units, values := map[string]int{}, map[[2]string][]float32{}
	for _, r := range rows {
		link := [2]string{r.From, r.To}
		units[r.From], values[link] = max(units[r.From], int(r.FromUnit)), append(values[link], r.Value)
	}
	sizes := cheyette.Sizes{Input: units["input"], Ortho: units["ortho"], Hidden: units["hidden"], Semantics: units["semantics"], Cleanup: units["hidden cleanup"]}
	w := sizes.Links()
	for i, l := range w {
		w[i].Values = values[[2]string{l.From.Name, l.To.Name}]
		if len(w[i].Values) != l.From.Units*l.To.Units {
			return cheyette.Config{}, nil, errors.New("the table cheyette_weights does not hold one whole network")
		}
	}
	return p.Config(sizes), w, env.Reserve(Bytes(sizes))
}
