package script

import (
	"net/url"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// delimiters can stand around a path in an option, a list, a URL or a line of code.
const delimiters = " \t\r\n=:;,|@<>()[]{}\"'`&?#"

// maxPath is the length of the longest path that systems take.
const maxPath = 4096

var (
	shortOption = regexp.MustCompile(`(^|\s)-[A-Za-z]$`)
	variable    = regexp.MustCompile(`\$\w+|\$\{\w+\}|%\w+%`)
	placeholder = regexp.MustCompile(`\$?\{[^}]*\}|\$\w+|%[-0-9.]*[a-zA-Z]`)
	address     = regexp.MustCompile(`(?i)\b[a-z][a-z0-9+.-]*://[^/\s"'][^\s"']*`)
	localURL    = regexp.MustCompile(`(?i)\bfile://(localhost)?`)
)

// mentions finds in a text the files and folders outside the scratch folder that a program could take it to mean, and
// whether it has an address on a network. It passes over those that are among the vouched words.
func mentions(text string, variables, vouched []string) (paths []string, network bool) {
	if slices.Contains(vouched, text) {
		return nil, false
	}
	text = variable.ReplaceAllStringFunc(text, func(reference string) string {
		for _, setting := range slices.Backward(variables) {
			if value, found := strings.CutPrefix(setting, strings.Trim(reference, "${}%")+"="); found {
				return value
			}
		}
		return reference
	})
	if unescaped, err := url.PathUnescape(text); err == nil && localURL.MatchString(text) {
		text += "\n" + unescaped
	}
	text = address.ReplaceAllStringFunc(localURL.ReplaceAllString(text, ""), func(found string) string {
		network = network || !slices.Contains(vouched, found)
		return ""
	})
	for start := range len(text) {
		rest := text[start:min(start+maxPath, len(text))]
		if start > 0 && !strings.Contains(delimiters, text[start-1:start]) && !shortOption.MatchString(text[max(0, start-3):start]) &&
			(text[start-1] != '/' || filepath.VolumeName(rest) == "") {
			continue
		}
		if start == 0 || rest != "~" { // not the end of a formula
			paths = append(paths, pathsAtStart(expandHome(rest), vouched)...)
		}
	}
	return paths, network
}

func expandHome(text string) string {
	first, _, _ := strings.Cut(filepath.ToSlash(text), "/")
	name, tilde := strings.CutPrefix(first, "~")
	if !tilde {
		return text
	}
	if home, err := os.UserHomeDir(); err == nil && name == "" {
		return home + text[len(first):]
	}
	if owner, err := user.Lookup(name); err == nil && first != text {
		return owner.HomeDir + text[len(first):]
	}
	return text
}

// pathsAtStart tries the longest path first, as a name can have delimiters in it.
func pathsAtStart(text string, vouched []string) []string {
	for end := len(text); end > 0 && filepath.IsAbs(text[:end]); end = strings.LastIndexAny(text[:end], delimiters) {
		if slices.Contains(vouched, text[:end]) {
			return nil
		}
		if paths := meanings(text[:end]); len(paths) > 0 {
			return paths
		}
	}
	return nil
}

// meanings lists what an absolute path leads a program to. One that is not there is a pattern, a template or a stem.
func meanings(text string) []string {
	name := filepath.Clean(text)
	folder, extension := filepath.Dir(name), filepath.Ext(name)
	info, err := os.Stat(name)
	switch {
	case name == folder || folder == "/dev":
		return nil
	case err != nil:
	case info.IsDir():
		return []string{name}
	case slices.Contains([]string{".py", ".r", ".jl", ".m", ".sh"}, strings.ToLower(extension)): // code loads what lies beside it
		return []string{folder}
	default: // formats such as BrainVision's and SQLite's keep their data in several files with one stem
		companions, _ := filepath.Glob(strings.TrimSuffix(name, extension) + ".*")
		return append(companions, name)
	}
	pattern, _, deep := strings.Cut(placeholder.ReplaceAllString(strings.ReplaceAll(name, "[!", "[^"), "*"), "**")
	if isStem := pattern == name && !strings.ContainsAny(name, "*?[") && filepath.Dir(folder) != folder; deep || isStem {
		pattern += "*"
	}
	if strings.HasPrefix(pattern, "/*") { // a comment
		return nil
	}
	paths, _ := filepath.Glob(pattern)
	return paths
}
