package ci

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"
)

// anchors lists the fragments that a page's headings get on GitHub.
func anchors(page string) map[string]bool {
	found := map[string]bool{"": true}
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(page, -1) {
		found[strings.Map(func(r rune) rune {
			switch {
			case r == ' ':
				return '-'
			case unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_':
				return unicode.ToLower(r)
			}
			return -1
		}, heading[1])] = true
	}
	return found
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	top, _ := filepath.Glob(filepath.Join(checkout, "*.md"))
	manual, _ := filepath.Glob(filepath.Join(checkout, "docs", "*.md"))
	readme, err := os.ReadFile(filepath.Join(checkout, "README.md"))
	must(t, err)
	for _, page := range manual {
		if !strings.Contains(string(readme), "(docs/"+filepath.Base(page)+")") {
			t.Errorf("the README does not list %s", page)
		}
	}
	for _, page := range append(top, manual...) {
		text, err := os.ReadFile(page)
		must(t, err)
		for _, link := range regexp.MustCompile(`\]\(([^):#\s]*)#?([^):\s]*)\)`).FindAllStringSubmatch(string(text), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			content, _ := os.ReadFile(target) // a folder has no headings
			if _, err := os.Stat(target); err != nil || !anchors(string(content))[link[2]] {
				t.Errorf("%s: nothing is at %s", page, link[0])
			}
		}
	}
}
