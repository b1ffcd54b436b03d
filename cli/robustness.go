package cli

func robustnessCommand() command {
	return command{
		name: "robustness", summary: "test every claim under other parameter values and other readings of the papers",
		about: "Changes θ, α, T and the elbow by ±10%, and tries the readings that the papers leave open, one at a time.\n" +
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
