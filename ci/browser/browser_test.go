//go:build integration

package browser

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

//go:embed inspect.js
var inspectScript string

// inspection is what a browser makes of a page.
type inspection struct {
	Figures []string `json:"figures"`
	Faults  []string `json:"faults"`
}

// inspect opens a file on a wide and a narrow screen. Any console message or request is a fault.
func inspect(t *testing.T, file string) inspection {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal(err)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium will not start as root otherwise
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	defer cancel()
	ctx, cancel = chromedp.NewContext(ctx)
	defer cancel()

	address := (&url.URL{Scheme: "file", Path: filepath.ToSlash(file)}).String()
	var lock sync.Mutex
	var events []string
	err = chromedp.Listen(ctx, func(event any) {
		lock.Lock()
		defer lock.Unlock()
		switch event := event.(type) {
		case *network.EventRequestWillBeSent:
			if target := event.Request.URL; target != address && !strings.HasPrefix(target, "data:") {
				events = append(events, "request for "+target)
			}
		case *log.EventEntryAdded:
			events = append(events, "console: "+event.Entry.Text)
		case *runtime.EventConsoleAPICalled, *runtime.EventExceptionThrown:
			events = append(events, fmt.Sprintf("console: %T", event))
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	var all inspection
	for _, width := range []int64{1440, 390} {
		if err := chromedp.Do(ctx, chromedp.EmulateViewport(width, 800), chromedp.Navigate(address)); err != nil {
			t.Fatal(err)
		}
		found, err := chromedp.Run(ctx, chromedp.Evaluate[inspection](inspectScript))
		if err != nil {
			t.Fatal(err)
		}
		all = inspection{found.Figures, append(all.Faults, found.Faults...)}
	}
	lock.Lock()
	defer lock.Unlock()
	all.Faults = append(all.Faults, events...)
	return all
}

func expectSound(t *testing.T, file, figures string) {
	t.Helper()
	found := inspect(t, file)
	for _, fault := range found.Faults {
		t.Errorf("%s: %s", file, fault)
	}
	for name := range strings.FieldsSeq(figures) {
		if !slices.Contains(found.Figures, name) {
			t.Errorf("%s lacks the figure %s; it has %v", file, name, found.Figures)
		}
	}
}

func write(t *testing.T, file, content string) string {
	t.Helper()
	if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestPages(t *testing.T) {
	dir := t.TempDir()
	program := filepath.Join(dir, "repro")
	if out, err := exec.Command("go", "build", "-o", program, "example.org/repro").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	write(t, filepath.Join(dir, "repro.toml"), "[pretrain]\nepochs = 200\n[train]\nepochs = 150\n")
	repro := func(status int, line string) string {
		t.Helper()
		var stdout, stderr strings.Builder
		command := exec.Command(program, strings.Fields(line)...)
		command.Dir, command.Stdout, command.Stderr = dir, &stdout, &stderr
		command.Env = append(os.Environ(), "REPRO_CACHE="+filepath.Join(dir, "cache"))
		var exit *exec.ExitError
		if err := command.Run(); err != nil && !errors.As(err, &exit) || command.ProcessState.ExitCode() != status {
			t.Fatalf("repro %s: %v, want status %d\n%s", line, err, status, &stderr)
		}
		return stdout.String()
	}
	report := func(out string) string { return filepath.Join(dir, out, "report.html") }

	repro(0, "all --seeds 1-2 --out a")
	expectSound(t, report("a"), "waves repetition amplitudes bins lowest_bin learning network art_traces art_maps art_partition stages")

	repro(0, "all --seeds 1-2 --out b --set train.rate=0.002 --set artphone.eta=0.1 --set artphone.tie=0.02")
	expectSound(t, write(t, filepath.Join(dir, "diff.html"), repro(1, "diff a b --format html")), "waves learning art_traces art_maps")

	repro(0, "sweep --out curves --vary train.rate=0.001,0.002")
	expectSound(t, report("curves"), "sweep waves")

	repro(0, "sweep --out heat --vary train.rate=0.001,0.002 --vary artphone.eta=0.05,0.1")
	expectSound(t, report("heat"), "sweep waves")

	write(t, filepath.Join(dir, "pairs.csv"), "prime,target,condition\nbab,bab,<script>alert(1)</script>\ndab,bab,"+strings.Repeat("long", 30)+"\n")
	write(t, filepath.Join(dir, "words.dict"), "cat K AE T\nbat B AE T\ncut K AH T\n")
	write(t, filepath.Join(dir, "stimuli.csv"), "stimulus,condition\ncat,<b>\nB AH T,other\n")
	write(t, filepath.Join(dir, "own.svg"), `<svg xmlns="http://www.w3.org/2000/svg" width="90" height="90">
		<script>console.error("ran")</script><image href="absent.png" width="9" height="9"/></svg>`)
	write(t, filepath.Join(dir, "own.toml"), ownConfig)
	repro(0, "sweep --config own.toml --out own")
	expectSound(t, report("own"), "contrast_waves contrasts robustness experiment_waves experiment_amplitudes stimuli_scores stimuli_conditions stimuli_traces own-image")
}

// ownConfig has all that users can bring: readings, pairs, stimuli and a stage that leaves a figure.
const ownConfig = `
pretrain.epochs = 200
train.epochs = 150
pairs.file = "pairs.csv"
stimuli = { file = "stimuli.csv", dictionary = "words.dict" }

[[reading]]
name = "<i>a reading</i> with a name that is much longer than any that a figure has room for"
artphone.tie = 0.02

[[stage]]
name = "draw"
command = ["sh", "-c", "mkdir -p figures; cp own.svg figures; cp inputs/claims.arrow outputs/copy.arrow"]
files = ["own.svg"]
inputs = ["claims"]
outputs = { copy = { key = ["claim"] } }
`

func TestFaultsAreNoticed(t *testing.T) {
	page := write(t, filepath.Join(t.TempDir(), "faulty.html"), `<!DOCTYPE html>
		<figure><img src="absent.png" alt="lost"></figure>
		<figure id="figure-empty"><svg width="2000" height="100"><path d="M NaN 0"/><text x="-50" y="50" font-size="5">cut</text></svg></figure>
		<div class="scroll" style="overflow-x: auto"><table style="width: 3000px"><tr><td>first</td></tr></table></div>
		<a href="#nothing">link</a>`)
	faults := strings.Join(inspect(t, page).Faults, "\n")
	for _, want := range []string{
		"request for file:", "console: Error: <path>", "lost did not load", "empty is not drawn", "clips a text cut", "leads nowhere", "wider than the screen",
		"letters under 7 px", "hides the row name first",
	} {
		if !strings.Contains(faults, want) {
			t.Errorf("%q is not among:\n%s", want, faults)
		}
	}
}
