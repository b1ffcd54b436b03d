package cli

func robustnessCommand() command {
	return command{
		name: "robustness", summary: "test every claim under other parameter values and other readings of the papers",
		about: "Tries each model's readings, which `repro reference claims` lists, one at a time.\n" +
			"The result is a matrix of readings × claims.",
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
