// Package home keeps the user's home folder out of what a run records. A path below it is kept as ~/…, and is
// expanded only to be read.
package home

import (
	"os"
	"path/filepath"
	"regexp"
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

// before is what can stand before a path within a word: in an option, a list, a URL or a line of code.
const before = `(^|[\s=:;,|@<>(\[{"']|(?:^|\s)-[A-Za-z]|file://)`

var tilde = regexp.MustCompile(before + `~([/\\])`)

// ShortenAll shortens every path within a text that a program is given. The home folder itself becomes ~/.
func ShortenAll(text string) string {
	home := dir()
	if home == "" {
		return text
	}
	for _, spelling := range []string{filepath.ToSlash(home), home} {
		if strings.Contains(text, spelling) {
			start := before + regexp.QuoteMeta(spelling)
			text = regexp.MustCompile(start+`([/\\])`).ReplaceAllString(text, "$1~$2")
			text = regexp.MustCompile(start+`($|[\s:;,"')\]])`).ReplaceAllString(text, "$1~/$2")
		}
	}
	return text
}

// ExpandAll undoes ShortenAll.
func ExpandAll(text string) string {
	home, err := os.UserHomeDir()
	if err != nil {
		return text
	}
	return tilde.ReplaceAllStringFunc(text, func(found string) string {
		lead, separator := found[:len(found)-2], found[len(found)-1:]
		if separator == "/" {
			return lead + strings.TrimSuffix(filepath.ToSlash(filepath.Clean(home)), "/") + separator
		}
		if os.IsPathSeparator(separator[0]) {
			return lead + filepath.Clean(home) + separator
		}
		return found
	})
}
