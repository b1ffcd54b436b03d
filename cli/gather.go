package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/slurm"
	"example.org/repro/study"
)

func gatherCommand() command {
	return command{
		name: "gather", args: "FOLDER SHARDS", summary: "be the last job of a run that --slurm submitted", hidden: true,
		about:    "Writes the output folder as `repro all` does, unless a shard's results are missing.",
		examples: []string{"repro gather out/slurm/20270102-140500-k3xq 20 --from out/slurm/20270102-140500-k3xq/request.zip"},
		differs:  nonDeterminism,
		flags:    executeFlags(), maxArgs: 2,
		run: func(c *call) error {
			shards, _ := strconv.Atoi(c.Args().Get(1))
			if shards < 1 || shards > pipeline.MaxRuns {
				return fmt.Errorf("expected a number of shards, found %q", c.Args().Get(1))
			}
			return c.study(study.Order{}, func(p *planned) error { return p.checkShards(slurm.Folder(c.Args().First()), shards) })
		},
	}
}

// listedShards is how many unfinished shards are named.
const listedShards = 20

// checkShards keeps one job from taking on the work of a whole array. A shard that ran to its end lacks only the
// stages that failed, which the run will report as any other does.
func (p *planned) checkShards(folder slurm.Folder, n int) error {
	lacks := p.lacking()
	var unfinished []string
	for i, tasks := range pipeline.NewSplit(p.graph).Shards(n) {
		tasks = slices.DeleteFunc(tasks, func(t *pipeline.Task) bool { return !lacks[t] })
		if index := strconv.Itoa(i); len(tasks) > 0 && !reportsFailure(folder.Receipt(index)) {
			unfinished = append(unfinished, fmt.Sprintf("array task %d lacks %s, from %s on; %s",
				i, count(len(tasks), "stage"), tasks[0].ID, lastWords(folder.TaskLog(index))))
		}
	}
	if len(unfinished) == 0 {
		return nil
	}
	missing := len(unfinished)
	if missing > listedShards {
		unfinished = append(unfinished[:listedShards], fmt.Sprintf("and %d more", missing-listedShards))
	}
	return fmt.Errorf("the results of %d of %s are missing, so the output folder is unchanged; submit again to run only those:\n  %s",
		missing, count(n, "shard"), strings.Join(unfinished, "\n  "))
}

func reportsFailure(receipt string) bool {
	var shard shardJSON
	data, _ := os.ReadFile(receipt)
	return json.Unmarshal(data, &shard) == nil && slices.ContainsFunc(shard.Stages, func(s stageJSON) bool { return s.Status == pipeline.Failed })
}

// lastWords quotes a log's last line, which is where repro or Slurm says why a task ended.
func lastWords(log string) string {
	data, _ := os.ReadFile(log)
	text := strings.TrimSpace(string(data))
	if text == "" {
		return "it left no log"
	}
	return fmt.Sprintf("its log ends: %.300s", text[strings.LastIndexByte(text, '\n')+1:])
}
