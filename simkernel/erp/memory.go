package erp

// Weights counts the weights of some phases.
func (s Sizes) Weights(phases ...Phase) int {
	count := 0
	for _, phase := range phases {
		for _, p := range phase.Projections() {
			count += s.Of(p.From) * s.Of(p.To)
		}
	}
	return count
}

// units counts a phase's excitatory units.
func (s Sizes) units(phase Phase) int {
	count := 0
	for _, l := range phase.layers() {
		count += s.Of(l.name)
	}
	return count
}

// TrainBytes estimates the memory that Train allocates for so many examples and steps.
func TrainBytes(phase Phase, s Sizes, examples, steps int) int64 {
	weights, blocks := int64(s.Weights(phase)), (examples+row-1)/row
	targets := s.Of(phase.layers()[targetLayer].name)
	// A weight has a lane of the gradient for each item of a block, the update's state, packed copies and the best so far.
	floats := weights*(row+9) + 2*int64(s.Weights(Early))
	histories := 2 * (1 + blocksTogether(int(weights), blocks)) * (steps + 2)
	floats += row * int64(histories+12) * int64(s.units(phase))
	perItem := s.Input + 3*targets + 32
	if phase == Late {
		perItem += (steps + 1) * (s.Hidden1 + 1)
	}
	return 4 * (floats + row*int64(blocks)*int64(perItem))
}

// PairsBytes estimates the memory that RunPairs allocates.
func PairsBytes(s Sizes, pairs int, t Timing) int64 {
	state := row * (18*(s.Hidden1+s.units(Late)) + (t.Steps()+1)*(s.Semantics+2))
	return 4 * (int64(s.Weights(Early, Late)) + int64(state) + int64(pairs)*int64(t.Steps()+24))
}
