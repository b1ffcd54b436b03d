package script

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"strconv"
	"strings"
	"testing"
)

func TestSecretsAreCensored(t *testing.T) {
	for _, secret := range []string{"hunter2", `p@ss w'r"d/é+\&<x>`, "ghp_Zq81LmXw04TtYb77Kd", "line one 4711\nline two 0815"} {
		t.Setenv("TOKEN", secret)
		c := newCensor([]string{"TOKEN"})
		quoted, _ := json.Marshal(secret)
		for _, form := range []string{
			secret, url.QueryEscape(secret), url.PathEscape(secret), html.EscapeString(secret),
			string(quoted), strconv.QuoteToASCII(secret), CommandLine([]string{secret}),
		} {
			if got := strings.Trim(c.text(form), `"'`); got != "[$TOKEN]" {
				t.Errorf("%s becomes %s", form, got)
			}
		}
		for _, user := range []string{"", "a:", "ab:", "abc:"} {
			encoded := base64.StdEncoding.EncodeToString([]byte(user + secret))
			before, after, found := strings.Cut(c.text(encoded), "[$TOKEN]")
			if !found || len(before) > len(user)*4/3+1 || len(strings.TrimRight(after, "=")) > 1 {
				t.Errorf("%s becomes %s", encoded, c.text(encoded))
			}
		}
	}
}

func TestCensorKeepsTheRestReadable(t *testing.T) {
	setHome(t, "/home/al")
	variables := map[string]string{"N": "1", "ON": "true", "KEY": "ghp_Zq81LmXw04TtYb77Kd", "DB": "postgres://lab:hunter2@db/x"}
	for name, value := range variables {
		t.Setenv(name, value)
	}
	c := newCensor([]string{"N", "ON", "KEY", "DB", "UNSET"})
	for text, want := range map[string]string{
		"line 1: true":                    "line 1: true",
		"key 'ghp_Zq81Lm...' is refused":  "key '[$KEY]...' is refused",
		"password hunter2":                "password [$DB]",
		"/home/al/x, /home/alma /home/al": "~/x, /home/alma ~",
	} {
		if got := c.text(text); got != want {
			t.Errorf("%s becomes %s, want %s", text, got, want)
		}
	}
}

func TestNoCutLaysASecretBare(t *testing.T) {
	t.Setenv("TOKEN", "QQQQQQQQQQQQ")
	c := newCensor([]string{"TOKEN"})
	for _, size := range []int{shownOutput, loggedOutput} {
		log := c.log("QQQQQQQQQQQQ\n" + strings.Repeat("x", size-6))
		if strings.Contains(log+said(log), "Q") || len(log) > loggedOutput+100 {
			t.Errorf("a cut at %d leaves %.60q", size, log)
		}
	}
}
