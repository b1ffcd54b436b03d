package main

import (
	"crypto/rand"
	"fmt"
	"os"
	"strings"
	"time"
)

// analyse is a user's program for journeys that need no Python. It follows a file of steps:
//
//	write FILE TEXT   TEXT has \n for line breaks, $NAME for variables, $RANDOM, and <FILE> for a file's contents
//	say TEXT          on standard error
//	sleep
//	fail
func analyse() {
	if os.Args[1] == "--version" {
		fmt.Println(contents(os.Args[2]))
		return
	}
	for line := range strings.Lines(contents(os.Args[1])) {
		switch verb, rest, _ := strings.Cut(strings.TrimSpace(line), " "); verb {
		case "write":
			name, text, _ := strings.Cut(rest, " ")
			if err := os.WriteFile(os.ExpandEnv(name), []byte(expand(text)), 0o666); err != nil {
				quit(err)
			}
		case "say":
			fmt.Fprintln(os.Stderr, expand(rest))
		case "sleep":
			time.Sleep(time.Minute)
		case "fail":
			os.Exit(3)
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
	if err != nil {
		quit(err)
	}
	return strings.TrimSpace(string(data))
}

func quit(err error) {
	fmt.Fprintln(os.Stderr, err)
	os.Exit(1)
}
