package slurm

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

// defaultMaxArray fits Slurm's own default of 1,001.
const defaultMaxArray = 1000

// ArraySize caps a number of shards.
func (s Settings) ArraySize(wanted int) (int, error) {
	if s.MaxArray < 0 {
		return 0, fmt.Errorf("slurm.max_array must be at least 1, not %d", s.MaxArray)
	}
	return min(wanted, cmp.Or(s.MaxArray, defaultMaxArray)), nil
}

// Folder is the absolute path of a submission's own folder, which the compute nodes must see.
type Folder string

func (f Folder) file(name string) string { return filepath.Join(string(f), name) }

// Request is the frozen run that the jobs compute.
func (f Folder) Request() string { return f.file("request.zip") }

// Receipt is what the shard with an index printed. It is empty unless the shard ran to its end.
func (f Folder) Receipt(index string) string { return f.file("task-" + index + ".json") }

// Result and Log are the standard output and error of the gathering job.
func (f Folder) Result() string { return f.file("result.txt") }

// Log is described with Result.
func (f Folder) Log() string { return f.file("gather.log") }

// program is a copy of repro, which a new build does not replace while the jobs are queued.
func (f Folder) program() string { return f.file("repro") }

// status has the exit status of the gathering job, once that is over.
func (f Folder) status() string { return f.file("status") }

// jobName is unique, so that the queue can be asked for the jobs even after it has forgotten their ids.
func (f Folder) jobName() string { return "repro-" + filepath.Base(string(f)) }

// Submission is a run as Slurm jobs: the shared stages, an array of shards, and the gathering job. Each starts when
// the one before has ended in any way, as a job that waits for success may wait for ever.
type Submission struct {
	Settings
	Folder Folder
	// Shards is how many the run is split into, and Missing has the indices, from 0, of those with work to do.
	Shards  int
	Missing []int
	// Shared is whether stages that several shards need are missing.
	Shared bool
	// Flags go to every job's repro, and GatherFlags to the last.
	Flags, GatherFlags []string
}

// job is one call of sbatch.
type job struct {
	role    string
	options []string
	script  string
}

func (s *Submission) jobs() ([]job, error) {
	if strings.Contains(string(s.Folder), `\`) {
		return nil, errors.New("Slurm cannot write logs to a path with a backslash; choose another --out") //nolint:staticcheck // a name
	}
	f, shards := s.Folder, strconv.Itoa(s.Shards)
	repro := func(words ...string) string {
		return shellescape.QuoteCommand(slices.Concat([]string{f.program()}, words, s.Flags)) + ` --jobs "${SLURM_CPUS_ON_NODE:-1}"`
	}
	shard := repro("all", "--from", f.Request(), "--json") + " --shard "
	var jobs []job
	if s.Shared {
		jobs = append(jobs, job{"shared stages", s.options("shared.log"), "exec " + shard + "shared/" + shards + " >/dev/null\n"})
	}
	if len(s.Missing) > 0 {
		before, after, _ := strings.Cut(f.Receipt("\x00"), "\x00")
		receipt := shellescape.Quote(before) + `"$SLURM_ARRAY_TASK_ID"` + after
		jobs = append(jobs, job{"array", append(s.options("task-%a.log"), "--array="+ranges(s.Missing)),
			"exec " + shard + `"$((SLURM_ARRAY_TASK_ID + 1))/` + shards + `" >` + receipt + "\n"})
	}
	gather := fmt.Sprintf("%s >%s\nstatus=$?\nrm -f %s\necho $status >%s\nexit $status\n",
		repro(append([]string{"gather", string(f), shards, "--from", f.Request()}, s.GatherFlags...)...),
		shellescape.Quote(f.Result()), shellescape.Quote(f.program()), shellescape.Quote(f.status()))
	jobs = append(jobs, job{"gathering job", s.options(filepath.Base(f.Log())), gather})
	for i := range jobs {
		jobs[i].script = "#!/bin/sh\n" + jobs[i].script
	}
	return jobs, nil
}

// options has the user's own after the settings, so that they prevail, but before those that repro relies on.
func (s *Submission) options(log string) []string {
	var options []string
	for _, o := range [][2]string{{"partition", s.Partition}, {"account", s.Account}, {"time", s.Time}, {"mem", s.Memory}} {
		if o[1] != "" {
			options = append(options, "--"+o[0]+"="+o[1])
		}
	}
	pattern := filepath.Join(strings.ReplaceAll(string(s.Folder), "%", "%%"), log)
	return slices.Concat(options, s.Options, []string{"--parsable", "--job-name=" + s.Folder.jobName(), "--output=" + pattern})
}

// ranges spells rising numbers as sbatch takes them: "0-3,7".
func ranges(numbers []int) string {
	var parts []string
	for len(numbers) > 0 {
		last := 0
		for last+1 < len(numbers) && numbers[last+1] == numbers[last]+1 {
			last++
		}
		part := strconv.Itoa(numbers[0])
		if last > 0 {
			part += "-" + strconv.Itoa(numbers[last])
		}
		parts, numbers = append(parts, part), numbers[last+1:]
	}
	return strings.Join(parts, ",")
}

const afterAny = "--dependency=afterany:"

// Script spells what Submit does as a shell script.
func (s *Submission) Script() (string, error) {
	jobs, err := s.jobs()
	var script strings.Builder
	fmt.Fprintf(&script, "#!/bin/sh\n# Submitting first puts a copy of repro and the request in the jobs' folder.\nset -e\n")
	for i, j := range jobs {
		dependency := ""
		if i > 0 {
			dependency = " " + afterAny + `"${job%%;*}"`
		}
		fmt.Fprintf(&script, "\n# The %s.\njob=$(sbatch %s%s <<'END_OF_JOB'\n%sEND_OF_JOB\n)\n", j.role, shellescape.QuoteCommand(j.options), dependency, j.script)
	}
	return script.String(), err
}
