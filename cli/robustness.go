package cli

func robustnessCommand() command {
	return command{
		name: "robustness", summary: "test every claim under other parameter values and other readings of the papers",
		about: "Tries each model's readings, which `repro reference claims` lists, and the config's [[reading]]s,\n" +
			"one at a time and in the place of its sweep. The result is a matrix of readings × claims.",
		examples: []string{"repro robustness --out robustness", "repro robustness --seeds 1-5"},
		differs:  nonDeterminism,
		flags:    studyFlags(),
		run: func(c *call) error {
			order := c.order()
			order.Robustness = true
			return c.runStudy(order)
		},
	}
}
