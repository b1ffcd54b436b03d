package trials

import (
	"errors"
	"slices"
	"strings"

	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/table"
	"example.org/repro/simkernel/probe"
	"example.org/repro/simkernel/sample"
)

// The most rows that a network has in the tables that grow with the design.
const maxTargetSamples, maxUnitSamples = 500_000, 2_000_000

// results sums the trials up as they come, so that no wave is kept.
type results struct {
	Task
	*Design
	network Network
	// onset counts the steps before the target once the trials are aligned, and after is the most from there on.
	onset, after int
	units        []int // of each recorded layer
	allUnits     int

	conditions []span
	targets    map[Trial]int // numbers them in the order of the trials
	ofTargets  []targetSum
	amplitudes [][]float32 // by measure and trial
	peakSteps  []int16
	unitSums   []float32 // by trial and recorded unit
	measured   []float32
}

// A span is the aligned steps that all of a condition's trials have, counted from 0, with the sums at each.
type span struct {
	from, to, trials int
	wave             []float64
	layers           [][]float64
	moments          []Moment
	last             []part // of the latest trial
}

type targetSum struct {
	Trial
	trials int
	wave   []float64
}

func newResults(t Task, d *Design, network Network) *results {
	r := &results{Task: t, Design: d, network: network, conditions: make([]span, len(d.Conditions)), targets: map[Trial]int{}}
	r.onset = d.Onset()
	for trial := range d.Trials {
		r.after = max(r.after, length(d.partsOf(trial)[len(d.sequence)-1:]))
	}
	for i, trial := range d.Trials {
		parts, c := d.partsOf(i), &r.conditions[trial.Condition]
		from := r.onset - onset(parts)
		if c.trials++; c.trials == 1 {
			c.to = from + length(parts)
		}
		c.from, c.to = max(c.from, from), min(c.to, from+length(parts))
		if _, known := r.targets[trial]; !known && len(r.targets)*r.after <= maxTargetSamples {
			r.targets[trial] = len(r.targets)
		}
	}
	if d.firstRelease || len(r.targets)*r.after > maxTargetSamples {
		r.targets = nil
	}
	for _, layer := range t.Probes.Record {
		r.units = append(r.units, len(network.Outputs(layer))/probe.Lanes)
		r.allUnits += r.units[len(r.units)-1]
	}
	return r
}

func (r *results) hasUnits() bool {
	return r.allUnits > 0 && r.allUnits*len(r.Design.Trials) <= maxUnitSamples
}

// bytes estimates the memory of the sums, and of the tables while they are written.
func (r *results) bytes(inputs int) int64 {
	const perCell, perKey, perSample = 9, 30, 190
	columns := len(r.keys) + len(r.Measures) + len(r.described) + 2*len(r.covariates) + 4
	samples := len(r.conditions)*(r.onset+r.after)*(1+len(r.units)) + len(r.targets)*r.after
	if r.hasUnits() {
		samples += r.allUnits * len(r.Design.Trials) / 2
	}
	return int64(len(r.trialOf))*int64(perCell*columns+perKey) + int64(samples)*perSample + int64(len(r.items))*int64(5*inputs+100)
}

func (r *results) allocate(env *stage.Env) {
	n := len(r.Design.Trials)
	for i := range r.conditions {
		c := &r.conditions[i]
		c.wave = make([]float64, c.to-c.from)
		for range r.units {
			c.layers = append(c.layers, make([]float64, c.to-c.from))
		}
	}
	for range r.Measures {
		r.amplitudes = append(r.amplitudes, make([]float32, n))
	}
	r.ofTargets, r.peakSteps, r.measured = make([]targetSum, len(r.targets)), make([]int16, n), make([]float32, len(r.Measures))
	if r.hasUnits() {
		r.unitSums = make([]float32, n*r.allUnits)
	} else if r.allUnits > 0 {
		env.Note("%d trials of %d units are more than the limit of %d values, so only the layers' means are recorded.", n, r.allUnits, maxUnitSamples)
	}
}

// record takes the recorded layers at a step of a trial.
func (r *results) record(trial, lane, step int) {
	if r.allUnits == 0 {
		return
	}
	parts, c := r.partsOf(trial), &r.conditions[r.Design.Trials[trial].Condition]
	since, unit := step-onset(parts), trial*r.allUnits
	shown := r.unitSums != nil && since >= 0 && since < int(parts[len(parts)-1].steps)
	for i, layer := range r.Probes.Record {
		outputs, sum := r.network.Outputs(layer), 0.0
		for at := lane; at < len(outputs); at, unit = at+probe.Lanes, unit+1 {
			sum += float64(outputs[at])
			if shown {
				r.unitSums[unit] += outputs[at]
			}
		}
		if at := r.onset + since; c.from <= at && at < c.to {
			c.layers[i][at-c.from] += sum / float64(r.units[i])
		}
	}
}

// add takes a finished trial.
func (r *results) add(trial int, wave []float32) {
	parts, of := r.partsOf(trial), r.Design.Trials[trial]
	c, before := &r.conditions[of.Condition], onset(parts)
	shift := r.onset - before
	for i, value := range wave[c.from-shift : c.to-shift] {
		c.wave[i] += float64(value)
	}
	if !slices.EqualFunc(parts, c.last, func(p, q part) bool { return p.steps == q.steps && p.gap == q.gap }) {
		c.last = parts
		c.agree(r.moments(parts, shift)[c.from-shift : c.to-shift])
	}
	if i, kept := r.targets[of]; kept {
		sum := &r.ofTargets[i]
		if sum.trials++; sum.trials == 1 {
			sum.Trial, sum.wave = of, make([]float64, c.to-r.onset)
		}
		for i := range sum.wave {
			sum.wave[i] += float64(wave[before+i])
		}
	}
	r.peakSteps[trial] = int16(shift + r.Measure(wave, before, int(parts[len(parts)-1].steps), r.measured))
	for m, amplitude := range r.measured {
		r.amplitudes[m][trial] = amplitude
	}
}

// moments describes each step of a trial.
func (r *results) moments(parts []part, shift int) []Moment {
	moments, start := make([]Moment, length(parts)), 0
	for k, p := range parts {
		for i := range int(p.steps + p.gap) {
			m := &moments[start+i]
			m.Step, m.Showing = int16(shift+start+i+1), Gap
			if i < int(p.steps) {
				m.Showing = r.sequence[k]
			} else if k == len(parts)-1 {
				m.Showing = Rest
			}
		}
		for i := start + max(r.WindowFrom, 1); p.steps > 0 && i <= min(start+r.WindowTo, len(moments)); i++ {
			moments[i-1].InWindow = true
		}
		start += int(p.steps + p.gap)
	}
	return moments
}

// agree keeps what is true of one more trial too.
func (c *span) agree(moments []Moment) {
	if c.moments == nil {
		c.moments = moments
	}
	for i, m := range moments {
		if c.moments[i].Showing != m.Showing {
			c.moments[i].Showing = Mixed
		}
		c.moments[i].InWindow = c.moments[i].InWindow && m.InWindow
	}
}

func (r *results) write(env *stage.Env) error {
	waves := make([]WaveSample, 0, len(r.conditions)*(r.onset+r.after))
	var layers []LayerSample
	var amplitudes []Amplitude
	first := 0
	for i, c := range r.conditions {
		whose := r.whose(int32(i))
		for step, m := range c.moments {
			waves = append(waves, WaveSample{whose, m, float32(c.wave[step] / float64(c.trials))})
		}
		for k, layer := range r.Probes.Record {
			for step, m := range c.moments {
				layers = append(layers, LayerSample{whose, layer, m.Step, float32(c.layers[k][step] / float64(c.trials))})
			}
		}
		for m, measure := range r.Measures {
			var values sample.Sample
			for _, x := range r.amplitudes[m][first : first+c.trials] {
				values.Add(float64(x))
			}
			amplitudes = append(amplitudes, Amplitude{whose, measure, int32(values.N), float32(values.Mean), float32(values.StandardError())})
		}
		first += c.trials
	}
	targets := make([]TargetSample, 0, len(r.targets)*r.after)
	for _, sum := range r.ofTargets {
		for i, value := range sum.wave {
			targets = append(targets, TargetSample{r.whose(sum.Condition), r.items[sum.Target].Text, int16(i + 1), float32(value / float64(sum.trials))})
		}
	}
	return errors.Join(r.writeTrials(env), r.writeUnits(env), WriteAny(env, r.Waves, waves), WriteAny(env, r.TargetWaves, targets),
		WriteAny(env, r.Amplitudes, amplitudes), WriteAny(env, r.Layers, layers))
}

// WriteAny leaves out a table that would have no rows.
func WriteAny[Row any](env *stage.Env, t table.Of[Row], rows []Row) error {
	if len(rows) == 0 {
		return nil
	}
	return stage.Write(env, t, rows)
}

func (r *results) whose(condition int32) Whose {
	return Whose{r.Seed, r.Network, r.Conditions[condition].Name}
}

// keysOf starts a table with a row for each of the given trials.
func (r *results) keysOf(trials []int32) *table.Table {
	same := make([]int32, len(trials))
	t := &table.Table{Columns: []*table.Column{keyColumn("seed", []int32{r.Seed}).Take(same), keyColumn("network", []string{r.Network}).Take(same)}}
	for _, c := range r.keys {
		t.Columns = append(t.Columns, c.Take(trials))
	}
	return t
}

// MeasureColumn is the name of a measure's column in the table of trials.
func MeasureColumn(measure string) string { return strings.ReplaceAll(measure, " ", "_") }

func (r *results) writeTrials(env *stage.Env) (err error) {
	t, schema := r.keysOf(r.trialOf), r.Tables.Trials.Schema()
	if r.occurrence != nil {
		t.Columns = append(t.Columns, r.occurrence)
	}
	for _, field := range schema.Fields {
		if m := slices.IndexFunc(r.Measures, func(name string) bool { return MeasureColumn(name) == field.Name }); m >= 0 {
			t.Columns = append(t.Columns, table.NewColumn(field.Name, r.amplitudes[m], nil).Take(r.trialOf))
		} else if field.Name == "peak_step" {
			t.Columns = append(t.Columns, table.NewColumn(field.Name, r.peakSteps, nil).Take(r.trialOf))
		}
	}
	for _, c := range r.described {
		own := *c
		for t.Column(own.Name) != nil {
			own.Name = "file_" + own.Name
		}
		t.Columns = append(t.Columns, &own)
	}
	if len(r.covariates) > 0 {
		env.Note("%s", r.covariates.AppendTo(t, schema.Name))
	}
	env.Tables[schema.Name], err = t.Encode()
	return err
}

func (r *results) writeUnits(env *stage.Env) (err error) {
	if r.unitSums == nil {
		return nil
	}
	n := len(r.unitSums)
	trials, layers, units := make([]int32, 0, n), make([]int32, 0, n), make([]int16, 0, n)
	for trial := range r.Design.Trials {
		steps := r.partsOf(trial)[len(r.sequence)-1].steps
		for layer, count := range r.units {
			for unit := range count {
				r.unitSums[len(units)] /= float32(steps)
				trials, layers, units = append(trials, int32(trial)), append(layers, int32(layer)), append(units, int16(unit+1))
			}
		}
	}
	t := r.keysOf(trials)
	t.Columns = append(t.Columns, keyColumn("layer", r.Probes.Record).Take(layers), keyColumn("unit", units), table.NewColumn("value", r.unitSums, nil))
	env.Tables[r.Units.Name()], err = t.Encode()
	return err
}
