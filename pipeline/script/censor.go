package script

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	// shortestSecret spares values such as "1", which hide nothing and stand in any text.
	shortestSecret = 4
	// pieceLength is how much of a value gives it away, when the rest was cut off or wrapped.
	pieceLength = 8
)

// censor takes out of a program's words what must not be stored or shared: the values of its declared variables, the
// home folder, and the random name of its scratch folder.
type censor struct {
	rules []rule
	// pieces has what to write for each run of pieceLength bytes in a value.
	pieces map[string]string
}

// rule replaces a whole text, however it is escaped.
type rule struct {
	length  int
	pattern *regexp.Regexp
	with    string
}

func newCensor(variables []string) censor {
	c := censor{pieces: map[string]string{}}
	for _, name := range variables {
		value, mark := strings.TrimSpace(os.Getenv(name)), "[$"+name+"]"
		c.addSecret(value, mark)
		if address, err := url.Parse(value); err == nil {
			password, _ := address.User.Password()
			c.addSecret(password, mark)
		}
	}
	home, _ := os.UserHomeDir()
	return c.withFolder(home, "~")
}

func (c *censor) addSecret(value, mark string) {
	if _, err := strconv.ParseBool(value); err == nil || len(value) < shortestSecret {
		return
	}
	forms := []string{hex.EncodeToString([]byte(value))}
	for shift := range 3 { // within a longer text, as in HTTP's user:password, a value can start at any of three places
		for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
			encoded := encoding.EncodeToString(append(make([]byte, shift), value...))
			forms = append(forms, encoded[(shift*4+2)/3:(shift+len(value))*4/3])
		}
	}
	if len(value) <= maxPath { // a longer one would make too large a pattern, and is left to its pieces
		c.rules = append(c.rules, rule{len(value), regexp.MustCompile(escaped(value)), mark})
	}
	if _, err := os.Stat(filepath.SplitList(value)[0]); err != nil || !filepath.IsAbs(value) { // a path shares its pieces with many others
		forms = append(forms, value)
	}
	for _, form := range forms {
		if len(form) < pieceLength {
			c.rules = append(c.rules, rule{len(form), regexp.MustCompile(escaped(form)), mark})
		}
		for i := 0; i+pieceLength <= len(form); i++ {
			c.pieces[form[i:i+pieceLength]] = mark
		}
	}
}

// withFolder gives a censor that also writes mark for a folder.
func (c censor) withFolder(folder, mark string) censor {
	c.rules = slices.Clone(c.rules)
	resolved, _ := filepath.EvalSymlinks(folder)
	for _, name := range slices.Compact([]string{folder, filepath.ToSlash(folder), resolved}) {
		if name = filepath.Clean(name); filepath.Dir(name) != name {
			c.rules = append(c.rules, rule{len(name), regexp.MustCompile(escaped(name) + `(?P<after>[^\w-]|$)`), mark})
		}
	}
	slices.SortStableFunc(c.rules, func(a, b rule) int { return cmp.Compare(b.length, a.length) })
	return c
}

// escaped is a pattern for a text as it is, or as a URL, JSON, HTML, a shell or Python's repr spell it.
func escaped(text string) string {
	var pattern strings.Builder
	for _, r := range text {
		switch {
		case r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)):
			pattern.WriteRune(r)
		case r == '/' || r == '\\':
			pattern.WriteString(`(?:[/\\]+|%(?i:2f|5c))`)
		default:
			fmt.Fprintf(&pattern, `(?:(?:%%[[:xdigit:]]{2}|\\+(?:u[[:xdigit:]]{4}|x[[:xdigit:]]{2}|[nrt])){1,4}|&#?\w+;|'"'"'|'\\''|\+|\\*%s)`, regexp.QuoteMeta(string(r)))
		}
	}
	return pattern.String()
}

func (c censor) text(text string) string {
	for _, r := range c.rules {
		text = r.pattern.ReplaceAllString(text, strings.ReplaceAll(r.with, "$", "$$")+"${after}")
	}
	var out strings.Builder
	hiddenUntil := -1
	for i := range len(text) {
		if mark, secret := c.pieces[text[i:min(i+pieceLength, len(text))]]; secret {
			if i > hiddenUntil {
				out.WriteString(mark)
			}
			hiddenUntil = i + pieceLength
		} else if i >= hiddenUntil {
			out.WriteByte(text[i])
		}
	}
	return out.String()
}

// log is the end of a program's output, censored. It is cut between lines if it can be.
func (c censor) log(output string) string {
	if len(output) > loggedOutput {
		output = output[len(output)-loggedOutput:]
		output = "[the earlier output was dropped]\n" + output[strings.IndexByte(output[:loggedOutput/2], '\n')+1:]
	}
	return c.text(output)
}

// error keeps err's identity, but not its words.
func (c censor) error(err error) error {
	if err == nil {
		return nil
	}
	return censored{c.text(err.Error()), err}
}

type censored struct {
	text  string
	cause error
}

func (e censored) Error() string { return e.text }
func (e censored) Unwrap() error { return e.cause }
