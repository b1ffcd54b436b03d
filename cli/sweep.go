package cli

func sweepCommand() command {
	return command{
		name: "sweep", summary: "run a grid of parameter values × seeds",
		about: "Tasks that several points share run once. Tables get a column for each varied key that affects them.\n" +
			"A point that fails is recorded with its reason; the others finish, and the exit status is 2.",
		examples: []string{
			"repro sweep --vary train.rate=0.0005,0.001,0.002 --seeds 1-5",
			"repro sweep --vary artphone.epsilon=0:0.5:6 --vary artphone.eta=0:0.1:3",
			"repro sweep --vary 'bins.counts=[2,4],[5,10]' --dry-run",
			"repro sweep --vary train.rate=0.0005:0.002:16 --seeds 1-20 --shard 3/8",
		},
		differs: nonDeterminism,
		flags:   studyFlags(),
		run: func(c *call) error {
			order := c.order()
			order.Sweep = true
			return c.runStudy(order)
		},
	}
}
