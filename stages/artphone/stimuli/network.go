package stimuli

import (
	"slices"

	"example.org/repro/simkernel/art"
	"example.org/repro/stages/pronounce"
)

// network serves every stimulus of one length and type. Neighbours that are wired alike behave alike, so one chunk
// stands for all that lack the phoneme at one position, and one for all that have a phoneme more.
func network(length int, word bool) art.Network {
	all := make([]int, length)
	for i := range all {
		all[i] = i
	}
	var words []art.Node
	if word {
		words = append(words, art.Node{Role: art.Target, Items: all})
	}
	for lacking := range length {
		words = append(words, art.Node{Role: art.Neighbour, Items: slices.Delete(slices.Clone(all), lacking, lacking+1)})
	}
	return art.NewNetwork(length, append(words, art.Node{Role: art.Neighbour, Items: all})...)
}

// A hearing is what the dictionary says about one pronunciation.
type hearing struct {
	neighbours         []pronounce.Neighbour
	phonemes, biphones []pronounce.Probability
	// strength is that of the form itself and strengths those of its neighbours, all 1 without frequencies.
	strength  float64
	strengths []float64
}

func hear(d *pronounce.Dictionary, f pronounce.Form) hearing {
	h := hearing{neighbours: d.Neighbours(f), phonemes: d.Phonemes(f), biphones: d.Biphones(f), strength: d.Strength(f)}
	for _, n := range h.neighbours {
		h.strengths = append(h.strengths, d.Strength(n.Form))
	}
	return h
}

// relative is the mean relative probability of all phonemes and biphones.
func (h hearing) relative() float64 {
	return mean(slices.Concat(h.phonemes, h.biphones), pronounce.Probability.Relative)
}

// gain goes from 1, as in the low conditions, towards highest.
func gain(highest, relative float64) float32 { return float32(1 + float64((highest-1)*relative)) }

func (h hearing) run(net art.Network, p Params) art.Run {
	m, dynamics := p.Stimuli, art.Dynamics(p.Model.Dynamics)
	length, lexical := len(h.phonemes), gain(m.MLex, h.relative())
	run := art.Run{Dynamics: dynamics, Gains: make([]float32, len(net.Nodes)), Copies: slices.Repeat([]float32{1}, len(net.Nodes))}
	for k, node := range net.Nodes {
		switch node.Role {
		case art.Phoneme:
			run.Gains[k] = gain(m.MSub, h.phonemes[node.Items[0]].Relative())
		case art.Biphone:
			run.Gains[k] = gain(m.MSub, h.biphones[node.Items[0]].Relative())
		case art.Target:
			run.Gains[k] = lexical * float32(1+float64(p.Frequencies.Gain*(h.strength-1)))
		case art.Neighbour:
			run.Gains[k] = lexical
		}
	}
	firstNeighbour := slices.IndexFunc(net.Nodes, func(n art.Node) bool { return n.Role == art.Neighbour })
	counts := run.Copies[firstNeighbour:][:length+1]
	clear(counts)
	for i, n := range h.neighbours {
		if n.Change == pronounce.Added {
			counts[length] += float32(h.strengths[i])
		} else {
			counts[n.Position] += float32(h.strengths[i])
		}
	}
	// A longer neighbour is wired to every item, like the target. This leaves it one phoneme short, like the others.
	run.Gains[firstNeighbour+length] *= float32(length-1) / float32(length)
	return run
}

// mean is 0 for an empty list.
func mean(list []pronounce.Probability, of func(pronounce.Probability) float64) float64 {
	sum := 0.0
	for _, p := range list {
		sum += of(p)
	}
	return sum / float64(max(len(list), 1))
}
