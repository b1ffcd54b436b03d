package erp

import "example.org/repro/simkernel/isa"

// panelWidth is how many units of a large matrix are taken at a time, so that the work stays in the CPU's cache.
// It is a multiple of the kernels' tiles, and changes the order of no sum.
const panelWidth = 50

// A packedMatrix is a copy of a matrix, or of its transpose, that is cut into panels of adjacent outputs.
type packedMatrix struct {
	source     Matrix
	transposed bool
	panels     []product
}

func pack(source Matrix, transposed bool) *packedMatrix {
	m := &packedMatrix{source: source, transposed: transposed}
	inputs, outputs := source.From, source.To
	if transposed {
		inputs, outputs = outputs, inputs
	}
	for first := 0; first < outputs; first += panelWidth {
		width := min(panelWidth, outputs-first)
		m.panels = append(m.panels, product{weights: make([]float32, inputs*width), inputs: inputs, outputs: width})
	}
	m.refresh()
	return m
}

// refresh catches up with changes to the source.
func (m *packedMatrix) refresh() {
	source, stride := m.source.Values, m.source.To
	for n := range m.panels {
		panel, first := &m.panels[n], n*panelWidth
		for i := range panel.inputs {
			weights := panel.weights[i*panel.outputs:][:panel.outputs]
			if m.transposed {
				gather(weights, source[first*stride+i:], stride)
			} else {
				copy(weights, source[i*stride+first:])
			}
		}
	}
}

func gather(to, from []float32, stride int) {
	for i := range to {
		to[i] = from[i*stride]
	}
}

// multiply adds Σ_i w_ij in_i to each out_j, or to 0 if fresh.
func (m *packedMatrix) multiply(b isa.Backend, out, in []float32, fresh bool) {
	for n := range m.panels {
		panel := &m.panels[n]
		panel.in, panel.out = in, out[n*panelWidth*row:]
		if fresh {
			panel.run(b)
		} else {
			(*addProduct)(panel).run(b)
		}
	}
}

// addTerms runs outer sums that add to the same gradient, and fetches each square of it once for all of them.
func addTerms(b isa.Backend, terms []outerSum) {
	if len(terms) == 0 {
		return
	}
	inputs, outputs := terms[0].inputs, terms[0].outputs
	for j := 0; j < outputs; j += panelWidth {
		for i := 0; i < inputs; i += panelWidth {
			for _, k := range terms {
				k.inputs, k.outputs = min(panelWidth, inputs-i), min(panelWidth, outputs-j)
				k.in, k.delta, k.sums = k.in[i*row:], k.delta[j*row:], k.sums[i*k.sumStride+j*row:]
				k.run(b)
			}
		}
	}
}
