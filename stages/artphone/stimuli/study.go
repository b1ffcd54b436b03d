package stimuli

import (
	"errors"
	"fmt"

	"example.org/repro/pipeline/stage"
	"example.org/repro/simkernel/art"
	"example.org/repro/stages/artphone/artrows"
	"example.org/repro/stages/pronounce"
)

// A study holds the results in the list's order, whatever the order of simulation.
type study struct {
	Params
	dictionary *pronounce.Dictionary
	list       []stimulus
	results    []artrows.Stimulus
	neighbours [][]artrows.Neighbour
	traces     []artrows.StimulusTrace
	firstTrace []int
}

func newStudy(p Params, dictionary *pronounce.Dictionary, list []stimulus) (*study, error) {
	s := &study{Params: p, dictionary: dictionary, list: list,
		results: make([]artrows.Stimulus, len(list)), neighbours: make([][]artrows.Neighbour, len(list))}
	rows := 0
	for _, item := range list {
		s.firstTrace = append(s.firstTrace, rows)
		rows += p.solver(len(item.form)).Samples(p.Tracing.Interval)
	}
	if rows > maxTraceRows {
		return nil, stage.Invalid("artphone.trace_interval", "the traces of %d stimuli would have %d rows, and the limit is %d; raise the interval",
			len(list), rows, maxTraceRows)
	}
	s.traces = make([]artrows.StimulusTrace, rows)
	return s, nil
}

// simulate takes stimuli of one group.
func (s *study) simulate(batch []int) error {
	first := s.list[batch[0]]
	net, runs := network(len(first.form), first.word != ""), make([]art.Run, len(batch))
	for lane, i := range batch {
		h := hear(s.dictionary, s.list[i].form)
		runs[lane] = h.run(net, s.Params)
		s.describe(i, h)
	}
	traces, err := s.solver(len(first.form)).Trace(net, runs, s.Tracing.Interval)
	if failed, ok := errors.AsType[*art.RunError](err); ok {
		return fmt.Errorf("stimulus %q: %w (artphone.step)", s.list[batch[failed.Run]].name, err)
	} else if err != nil {
		return err
	}
	for lane, i := range batch {
		s.record(i, net, traces[lane])
	}
	return nil
}

func (s *study) describe(i int, h hearing) {
	item, value := s.list[i], func(p pronounce.Probability) float64 { return p.Value }
	s.results[i] = artrows.Stimulus{
		Stimulus: item.name, Type: artrows.Nonword, Condition: item.condition, Phonemes: s.dictionary.Spell(item.form),
		Neighbours:         int32(len(h.neighbours)),
		PhonemeProbability: mean(h.phonemes, value), BiphoneProbability: mean(h.biphones, value),
		MSub: gain(s.Stimuli.MSub, h.relative()), MLex: gain(s.Stimuli.MLex, h.relative()),
	}
	if item.word != "" {
		s.results[i].Type = artrows.Word
	}
	for _, n := range h.neighbours {
		s.neighbours[i] = append(s.neighbours[i], artrows.Neighbour{
			Stimulus: item.name, Phonemes: s.dictionary.Spell(n.Form), Word: n.Word, Change: string(n.Change), Position: int32(n.Position + 1)})
	}
}

func (s *study) record(i int, net art.Network, trace art.Trace) {
	scored := net.Scored(trace.Peaks)
	s.results[i].Score, s.results[i].Time = trace.Peaks[scored], trace.PeakTimes[scored]
	for t, sample := range trace.Samples {
		strongest := func(role art.Role) (activity float32) {
			for k, node := range net.Nodes {
				if node.Role == role {
					activity = max(activity, sample.Activity[k])
				}
			}
			return activity
		}
		s.traces[s.firstTrace[i]+t] = artrows.StimulusTrace{Stimulus: s.list[i].name, Time: sample.Time,
			Phoneme: strongest(art.Phoneme), Biphone: strongest(art.Biphone), Target: strongest(art.Target), Neighbour: strongest(art.Neighbour)}
	}
}
