package main

import "fmt"

// training times the default study's alpha network on the full schedule.
func training(b *bench) (rows []row) {
	jax := b.jaxPeer("n400_jax.py")
	measurements := []func() execution{func() execution {
		b.run(jax)
		return execution{usage: usage{cpu: printed[jaxTiming](b).Schedule}}
	}}
	for _, kernel := range kernels() {
		c := b.repro("", "run", "bins").with(fullSchedule.flags()...).onCores(1).onKernel(kernel)
		measurements = append(measurements, func() execution { return b.cold(c) })
	}
	runs := alternate(b.rounds, measurements...)

	peer := each(runs[0], func(e execution) float64 { return e.cpu })
	nominal, needed := defaultShape.flops(fullSchedule)
	for i, kernel := range kernels() {
		testing := each(runs[1+i], func(e execution) float64 { return e.share("alpha", "pairs", "bins") })
		// All that is not known to belong elsewhere counts as training, start-up and the output folder too.
		own := each(runs[1+i], func(e execution) float64 {
			return e.cpu - e.share("alpha", "pairs", "bins") - e.share("control", "pretrain", "train", "pairs", "bins")
		})
		limit := peak(kernel)
		rows = append(rows,
			row{fmt.Sprintf("Training one network, %s: speed against JAX", kernel), peer.over(own), ratio, atLeast(2),
				duration(own) + "; JAX " + duration(peer)},
			row{fmt.Sprintf("Training one network, %s: share of the core's peak", kernel), rate(needed, own).times(1 / limit), percent, target{},
				fmt.Sprintf("%s needed, %s nominal; peak %s",
					gigaflops.show(needed/own.median()), gigaflops.show(nominal/own.median()), gigaflops.show(limit))},
			row{fmt.Sprintf("`pairs` and `bins`, %s: time against training", kernel), testing.over(own), percent, atMost(0.03), duration(testing)},
		)
	}
	return rows
}

func rate(work float64, times sample) sample {
	return each(times, func(seconds float64) float64 { return work / seconds })
}
