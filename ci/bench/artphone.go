package main

import "fmt"

// artphone times whole commands against JAX's time for the cells alone.
func artphone(b *bench) (rows []row) {
	type study struct {
		name    string
		command command
		maps    float64 // in units of JAX's map of 50 × 50
		target  target
	}
	var studies []study
	for _, kernel := range kernels() {
		all := b.repro("", "run", "artphone").onCores(1).onKernel(kernel)
		one := all.with(set("artphone.map_m", 1.1))
		studies = append(studies,
			study{"One ARTphone map, " + kernel.String(), one, 1, atLeast(4)},
			study{"One map of 83 × 83, " + kernel.String(), one.with(set("artphone.map_side", 83)), 83 * 83 / 2500.0, atLeast(4)},
			study{"The five default maps, " + kernel.String(), all, 5, target{}},
		)
	}
	jax := b.jaxPeer("artphone_jax.py")
	measurements := []func() float64{func() float64 {
		b.run(jax)
		return printed[jaxTiming](b).Map
	}}
	for _, s := range studies {
		measurements = append(measurements, func() float64 { return b.cold(s.command).cpu })
	}
	times := alternate(b.rounds, measurements...)
	for i, s := range studies {
		own, peer := sample(times[1+i]), sample(times[0]).times(s.maps)
		rows = append(rows, row{s.name + ": speed against JAX", peer.over(own), ratio, s.target, fmt.Sprintf("%s; JAX %s", duration(own), duration(peer))})
	}
	return rows
}
