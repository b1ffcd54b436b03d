//go:build !unix

package script

import "os/exec"

// isolate leaves the program in the console's group, where Ctrl-C reaches its children too.
func isolate(*exec.Cmd) {}
