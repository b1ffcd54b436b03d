package main

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// analyse is a user's program for journeys that need no Python. It follows a file of steps, or with --do one step:
//
//	write FILE TEXT   TEXT has \n for line breaks, $NAME for variables, $RANDOM, and <FILE> for a file's contents
//	copy FROM TO
//	say TEXT          on standard error
//	spawn STEP        in a child process, without waiting for it
//	pulse FILE        writes the file again and again
//	await FILE        until it exists
//	sleep [DURATION]
//	fail
//
// With --version FILE it prints the file.
func analyse() {
	switch os.Args[1] {
	case "--version":
		fmt.Println(contents(os.Args[2]))
	case "--do":
		follow(strings.Join(os.Args[2:], " "))
	default:
		for line := range strings.Lines(contents(os.Args[1])) {
			follow(strings.TrimSpace(line))
		}
	}
}

// patience ends the steps that would otherwise go on for ever.
const patience = time.Minute

func follow(step string) {
	verb, rest, _ := strings.Cut(step, " ")
	name, text, _ := strings.Cut(os.ExpandEnv(rest), " ")
	switch verb {
	case "write":
		_, text, _ = strings.Cut(rest, " ")
		must(os.WriteFile(name, []byte(expand(text)), 0o666))
	case "copy":
		data, err := os.ReadFile(name)
		must(err)
		must(os.WriteFile(text, data, 0o666))
	case "say":
		fmt.Fprintln(os.Stderr, expand(rest))
	case "spawn":
		must(exec.Command("analyse", "--do", rest).Start())
	case "pulse":
		poll(func() bool { return os.WriteFile(name, nil, 0o666) != nil })
	case "await":
		poll(func() bool { _, err := os.Stat(name); return err == nil })
	case "sleep":
		duration, err := time.ParseDuration(rest)
		if err != nil {
			duration = patience
		}
		time.Sleep(duration)
	case "fail":
		os.Exit(3)
	default:
		must(fmt.Errorf("unknown step %q", step))
	}
}

func poll(done func() bool) {
	for start := time.Now(); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > patience {
			must(os.ErrDeadlineExceeded)
		}
	}
}

func expand(text string) string {
	text = os.ExpandEnv(strings.NewReplacer(`\n`, "\n", "$RANDOM", rand.Text()).Replace(text))
	if before, rest, found := strings.Cut(text, "<"); found {
		name, after, _ := strings.Cut(rest, ">")
		return before + contents(name) + after
	}
	return text
}

func contents(name string) string {
	data, err := os.ReadFile(name)
	must(err)
	return strings.TrimSpace(string(data))
}

func must(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
