package ci

import (
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"example.org/repro/pipeline/digest"
	"example.org/repro/stages/n400/n400rows"
)

func TestCheckFindsTheLastBitOfOneGoldenValue(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.run(0, "golden", "update")
	path := p.path("golden", "tables", "serp.arrow")
	original, err := os.ReadFile(path)
	must(t, err)
	rows, err := n400rows.SERP.Decode(original)
	must(t, err)
	rows[1234].Value = math.Nextafter32(rows[1234].Value, 1)
	changed, err := n400rows.SERP.Encode(rows)
	must(t, err)
	must(t, os.WriteFile(path, changed, 0o644))

	expect := func(status int, text string, flags ...string) {
		t.Helper()
		if got := p.run(status, append([]string{"check"}, flags...)...); !strings.Contains(got, text) {
			t.Errorf("check %v does not say %q:\n%s", flags, text, got)
		}
	}
	expect(1, "value: 1 of ")

	// With a manifest that agrees, the value is all that differs, and a tolerance can pass it.
	text, err := os.ReadFile(p.path("golden", "manifest.json"))
	must(t, err)
	agreeing := strings.ReplaceAll(string(text), digest.Of(original).String(), digest.Of(changed).String())
	must(t, os.WriteFile(p.path("golden", "manifest.json"), []byte(agreeing), 0o644))
	expect(1, "item = "+rows[1234].Item)
	expect(0, "within tolerance", "--tolerance", "serp.value=1e-6")
	expect(1, "value: 1 of ", "--tolerance", "serp.value=1e-12")
}

func TestChecksAndUpdatesAtOnceAllEnd(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.run(0, "golden", "update")
	var processes []*process
	for _, rate := range []string{"0.002", "0.003", "0.004", "0.005"} {
		processes = append(processes, p.command("golden", "update", "--set", "train.rate="+rate), p.command("check", "--rerun"))
	}
	for _, proc := range processes {
		must(t, proc.Start())
		defer time.AfterFunc(2*time.Minute, func() { _ = proc.Process.Kill() }).Stop()
	}
	for _, proc := range processes {
		if err := proc.Wait(); err != nil && proc.ProcessState.ExitCode() != 1 {
			t.Errorf("%v: %v\n%s", proc.Args, err, &proc.stderr)
		}
	}
	p.run(0, "check", "--from", "golden")
}
