package cli

import (
	"example.org/repro/simkernel/isa"
	"example.org/repro/study"
)

func versionCommand() command {
	return command{
		name: "version", summary: "print the build and the kernel in use",
		about:    "The kernel is the fastest that this CPU can run, unless " + isa.Variable + " names another. All give the same bits.",
		examples: []string{"repro version", isa.Variable + "=portable repro version"},
		run: func(c *call) error {
			if err := isa.Check(); err != nil {
				return err
			}
			return answer(c, struct {
				Build    string        `json:"build"`
				Platform string        `json:"platform"`
				Kernel   isa.Backend   `json:"kernel"`
				Kernels  []isa.Backend `json:"kernels"`
			}{study.Build(), study.Platform, isa.Active(), isa.Supported()},
				"repro %s, %s\nkernel %s, of %v", study.Build(), study.Platform, isa.Active(), isa.Supported())
		},
	}
}
