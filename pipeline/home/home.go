// Package home keeps the user's home folder out of what a run records. A path below it is kept as ~/…, and is
// expanded only to be read.
package home

import (
	"os"
	"path/filepath"
	"strings"
)

// dir is the home folder. It is empty if there is none, or if it is the root, which gives nothing away.
func dir() string {
	home, _ := os.UserHomeDir()
	if home = filepath.Clean(home); !filepath.IsAbs(home) || filepath.Dir(home) == home {
		return ""
	}
	return home
}

// Expand gives the slash-separated path that ~ or ~/… stands for. It leaves any other path as it is.
func Expand(path string) string {
	home, err := os.UserHomeDir()
	if err != nil || !strings.HasPrefix(path+"/", "~/") {
		return path
	}
	return filepath.ToSlash(filepath.Join(home, path[1:]))
}

// Shorten undoes Expand.
func Shorten(path string) string {
	home := filepath.ToSlash(dir())
	if home == "" || !strings.HasPrefix(path+"/", home+"/") {
		return path
	}
	return "~" + path[len(home):]
}

// Hide shortens the paths within a message.
func Hide(text string) string {
	home := dir()
	if home == "" {
		return text
	}
	return strings.NewReplacer(filepath.ToSlash(home)+"/", "~/", home+`\`, `~\`).Replace(text)
}
