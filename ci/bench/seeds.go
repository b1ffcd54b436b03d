package main

// seeds times whole studies from an empty cache.
func seeds(b *bench) []row {
	epochs, name := fullSchedule, "20 seeds"
	if !b.full {
		epochs, name = epochs.dividedBy(10), "20 seeds on a tenth of the schedule"
	}
	twenty := b.repro("", "all", seedsFlag(20)).with(epochs.flags()...)
	runs := alternate(b.rounds,
		func() usage { return b.cold(b.repro("", "all")).usage },
		func() usage { return b.cold(twenty.onCores(1)).usage },
		func() usage { return b.cold(twenty.onCores(2)).usage },
	)
	single, one, two := runs[0], each(runs[1], wall), each(runs[2], wall)
	return []row{
		{"A cold `repro all`, wall time", each(single, wall), seconds, target{}, "CPU " + duration(each(single, cpu))},
		{"A cold `repro all`, memory", each(single, memory), megabytes, atMost(300e6), ""},
		{name + ", wall time on two cores against one", two.over(one), percent, atMost(0.55), duration(two) + " and " + duration(one)},
		{"20 seeds on two cores, memory", each(runs[2], memory), megabytes, atMost(500e6), ""},
	}
}
