package cli

import (
	"fmt"
	"io"

	"github.com/dustin/go-humanize"

	"example.org/repro/pipeline/cache"
)

func cacheCommand() command {
	return command{
		name: "cache", summary: "inspect, check, clean and share the cache",
		about:    "The cache holds the stages' results for all your projects. Whatever it lacks is computed again.",
		examples: []string{"repro cache info", "repro cache gc --max-size 2GB"},
		differs:  "damage, or a conflict with the remote",
		sub:      []command{cacheInfoCommand(), cacheVerifyCommand(), cacheGCCommand(), cachePushCommand(), cachePullCommand()},
	}
}

func cacheInfoCommand() command {
	return command{
		name: "info", summary: "say where the cache is and how large",
		about:    "Counts past runs, action records (one for each task) and objects (tables and figures).",
		examples: []string{"repro cache info", "repro cache info --remote s3://lab/repro"},
		flags:    inspectFlags(),
		run: func(c *call) error {
			store, err := c.inspected()
			if err != nil {
				return err
			}
			usage, err := store.Usage()
			if err != nil {
				return err
			}
			if c.Bool("json") {
				return printJSON(c, struct {
					Dir    string `json:"dir"`
					Format int    `json:"format"`
					Bytes  int64  `json:"bytes"`
					cache.Usage
				}{store.Dir(), cache.Format, usage.Bytes(), usage})
			}
			return c.printf("%s (format %d)\n%s\n", store.Dir(), cache.Format, describeUsage(usage))
		},
	}
}

func describeUsage(u cache.Usage) string {
	return fmt.Sprintf("%s in %s, %s and %s", humanize.Bytes(uint64(u.Bytes())),
		count(u.Runs.Files, "run"), count(u.Records.Files, "action record"), count(u.Objects.Files, "object"))
}

func cacheVerifyCommand() command {
	return command{
		name: "verify", summary: "check every file in the cache against its hash",
		about:    "A run never uses a damaged file, and rebuilds what it needs by itself. This finds the damage ahead of time.",
		examples: []string{"repro cache verify", "repro cache verify --repair", "repro cache verify --remote s3://lab/repro"},
		differs:  "damage remains",
		flags:    append(inspectFlags(), switchFlag("repair", "remove the damaged files")),
		run:      runCacheVerify,
	}
}

func runCacheVerify(c *call) error {
	store, err := c.inspected()
	if err != nil {
		return err
	}
	usage, problems, err := store.Audit(c.Bool("repair"))
	if err != nil {
		return err
	}
	remaining := 0
	for _, p := range problems {
		if !p.Removed {
			remaining++
		}
	}
	if c.Bool("json") {
		err = printJSON(c, struct {
			Checked  cache.Usage     `json:"checked"`
			Problems []cache.Problem `json:"problems"`
		}{usage, append([]cache.Problem{}, problems...)})
	} else {
		err = c.print(func(out io.Writer) error {
			for _, p := range problems {
				fmt.Fprintf(out, "%s: %s\n", p.File, p.Problem)
			}
			fmt.Fprintf(out, "Checked %s: %d damaged", describeUsage(usage), len(problems))
			switch {
			case c.Bool("repair"):
				fmt.Fprintf(out, ", %d removed", len(problems)-remaining)
			case remaining > 0 && c.String("remote") == "":
				fmt.Fprint(out, "; --repair removes them")
			}
			_, err := fmt.Fprintln(out, ".")
			return err
		})
	}
	if err == nil && remaining > 0 {
		return errDiffers
	}
	return err
}
