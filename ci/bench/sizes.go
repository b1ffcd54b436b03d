package main

// A workload is a network to train on a shortened schedule.
type workload struct {
	name string
	shape
	epochs schedule
}

// A letter takes 5 input units, and only strings of 5 letters make enough words.
var workloads = []workload{
	{"the default size", defaultShape, fullSchedule.dividedBy(5)},
	{"500 items", shape{500, 25, 20, 50, 50, 30}, fullSchedule.dividedBy(50)},
	{"5,000 items", shape{5000, 25, 20, 50, 50, 30}, fullSchedule.dividedBy(50)},
	{"600 items", shape{600, 25, 20, 50, 50, 30}, fullSchedule.dividedBy(50)},
	{"odd layers", shape{77, 15, 23, 53, 47, 29}, fullSchedule.dividedBy(5)},
	{"600 items and wide layers", shape{600, 25, 93, 389, 50, 30}, fullSchedule.dividedBy(100)},
}

func (w workload) flags() []string {
	const acronyms = 12
	return append(w.epochs.flags(),
		set("lexicon.length", w.input/5), set("lexicon.words", w.items-acronyms), set("lexicon.acronyms", acronyms),
		set("layers.hidden1", w.hidden1), set("layers.hidden2", w.hidden2),
		set("lexicon.semantic_units", w.semantics), set("layers.cleanup", w.cleanup))
}

// sizes holds the FLOP rate at other sizes against that at the default.
func sizes(b *bench) (rows []row) {
	var measurements []func() float64
	for _, w := range workloads {
		c := b.repro("", "run", "train").with(w.flags()...).onCores(1).onKernel(kernels()[0])
		measurements = append(measurements, func() float64 { return b.cold(c).share("alpha", "pretrain", "train") })
	}
	var rates []sample
	for i, times := range alternate(b.rounds, measurements...) {
		_, needed := workloads[i].flops(workloads[i].epochs)
		rates = append(rates, each(times, func(seconds float64) float64 { return needed / seconds }))
	}
	for i, w := range workloads {
		if i > 0 {
			rows = append(rows, row{"Training with " + w.name + ", FLOP rate against the default size", rates[i].over(rates[0]), percent, atLeast(0.8),
				gigaflops.show(rates[i].median()) + "; default " + gigaflops.show(rates[0].median())})
		}
	}
	return rows
}
