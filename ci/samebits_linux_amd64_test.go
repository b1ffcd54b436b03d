//go:build integration

package ci

import (
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.org/repro/pipeline/digest"
	"example.org/repro/results/folder"
	"example.org/repro/simkernel/isa"
	"example.org/repro/stages/n400/n400rows"
)

// shortSchedule has the default sizes, and enough epochs for units to pass their thresholds.
const shortSchedule = `
pretrain.epochs = 60
train.epochs = 8
train.rate = 0.004
learning.curve_every = 20
pairs.primes = 1
artphone.map_side = 4
artphone.step = 0.2
partition.draws = 32
partition.steps = 1
`

// ownInputs reaches the stages and the arithmetic that the default run does not.
var ownInputs = map[string]string{
	"repro.toml": `seeds = "1-2"
lexicon.file = "words.csv"
lexicon.nonwords = 9
alpha.early_threshold = 0.1
alpha.late_threshold = 0.06
pairs.file = "pairs.csv"
pairs.record = ["cat"]
probe = { lesion = 0.2, noise = 0.3, record = ["hidden2"] }
stimuli.file = "stimuli.txt"
stimuli.dictionary = "dictionary.txt"
partition.vary = ["epsilon", "kappa", "m_sub"]
sweep.artphone.pulse_length = "5.01:5.99:2"
` + strings.Replace(shortSchedule, "map_side = 4", "map_side = 2", 1),
	"words.csv": "item,frequency\ncat,310\ncot,7\ndog,122.5\ndig,31\nit,9000\nlamp,18\nlimp,3\n",
	"pairs.csv": "prime,target,condition,participant,human\ncat,dog,related,a,.1\nlamp,dog,unrelated,a,.7\ndig,cot,unrelated,a,1.3\n" +
		"cat,it,related,a,.4\ncot,dig,related,a,.3\nit,limp,unrelated,a,.9\ncat,dog,related,b,.2\nlamp,dog,unrelated,b,1.1\ndig,cot,unrelated,b,.8\n",
	"stimuli.txt":    "cat\nB AE B\n",
	"dictionary.txt": "cat K AE1 T\nbat B AE1 T\ncab K AE1 B\ncast K AE1 S T\nat AE1 T\n",
}

// TestSameBitsEverywhere compares every artifact between kernels, compiler settings and processors, each run from an
// empty cache of its own.
func TestSameBitsEverywhere(t *testing.T) {
	native, err := buildCheckout()
	must(t, err)
	v3, err := build(checkout, "v3", "GOAMD64=v3")
	must(t, err)
	arm, err := build(checkout, "arm64", "GOARCH=arm64")
	must(t, err)
	type machine struct {
		command []string
		kernel  isa.Backend
	}
	machines := []machine{
		{[]string{native}, isa.Portable}, {[]string{native}, isa.AVX2},
		{[]string{v3}, isa.Portable}, {[]string{v3}, isa.AVX2},
		{[]string{"qemu-aarch64", arm}, isa.Portable}, {[]string{"qemu-aarch64", arm}, isa.NEON},
	}
	if slices.Contains(isa.Supported(), isa.AVX512) {
		machines = append(machines, machine{[]string{native}, isa.AVX512})
	}
	for name, files := range map[string]map[string]string{"default sizes": {"repro.toml": shortSchedule}, "own inputs": ownInputs} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var first digest.Index
			for _, m := range machines {
				p := newProject(t)
				for name, text := range files {
					must(t, os.WriteFile(p.path(name), []byte(text), 0o644))
				}
				p.binary = m.command[0]
				proc := p.command(append(slices.Clone(m.command[1:]), "all")...)
				proc.Env = append(proc.Env, isa.Variable+"="+m.kernel.String())
				p.finish(0, proc)
				hashes := artifacts(p, m.kernel)
				if first == nil {
					first = hashes
					expectEnvelopeAtWork(p)
				}
				for _, name := range slices.Concat(slices.Collect(maps.Keys(first)), slices.Collect(maps.Keys(hashes))) {
					if hashes[name] != first[name] {
						t.Errorf("%v with the %s kernel: %s differs", m.command, m.kernel, name)
					}
				}
			}
			t.Logf("%d hashes agree on %d machines", len(first), len(machines))
		})
	}
}

// artifacts has the last run's keys, artifacts and merged tables.
func artifacts(p *project, kernel isa.Backend) digest.Index {
	m, err := folder.ReadManifest(os.DirFS(p.path("out")))
	must(p.t, err)
	if m.Provenance.Kernel != kernel.String() {
		p.t.Fatalf("the run used the %s kernel, not %s", m.Provenance.Kernel, kernel)
	}
	hashes := digest.Index{}
	for _, task := range m.Tasks {
		hashes["the key of "+task.ID] = task.Key
		for _, table := range task.Tables {
			hashes[task.ID+" "+table.Name] = table.Hash
		}
	}
	for _, table := range m.Tables {
		hashes[table.Name] = table.Hash
	}
	return hashes
}

// expectEnvelopeAtWork guards against a schedule so short that the alpha network is still its control.
func expectEnvelopeAtWork(p *project) {
	data, err := os.ReadFile(p.path("out", "tables", "waves.arrow"))
	must(p.t, err)
	rows, err := n400rows.Waves.Decode(data)
	must(p.t, err)
	sums := map[n400rows.Network]float64{}
	for _, row := range rows {
		sums[row.Network] += float64(row.Value)
	}
	if sums[n400rows.Alpha] == sums[n400rows.Control] {
		p.t.Error("no unit passed its threshold")
	}
}

// TestNoFusedMultiplyAdd reads the arm64 code of every package whose arithmetic can reach a hashed byte.
func TestNoFusedMultiplyAdd(t *testing.T) {
	packages := []string{"./study/config"}
	for pkg := range listImports(t, "Imports") {
		if regexp.MustCompile(`^(simkernel/|stages|pipeline/(param|table)|results/claim)`).MatchString(pkg) {
			packages = append(packages, "./"+pkg)
		}
	}
	cmd := exec.Command("go", append([]string{"build", "-gcflags=-S"}, packages...)...)
	cmd.Dir, cmd.Env = checkout, append(os.Environ(), "GOARCH=arm64")
	listing, err := cmd.CombinedOutput()
	must(t, err)
	if !strings.Contains(string(listing), "\tFMULS\t") {
		t.Fatal("the listing has no multiplication, so it is not the code")
	}
	for _, line := range regexp.MustCompile(`(?m)^.*\tFN?M(ADD|SUB)[SD]\t.*$`).FindAllString(string(listing), -1) {
		if !strings.Contains(line, "/chart_") { // a figure's bytes may differ between machines
			t.Errorf("convert the product, as in float32(x*y) + z: %s", line)
		}
	}
}
