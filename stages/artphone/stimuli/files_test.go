package stimuli

import (
	"strings"
	"testing"

	"example.org/repro/pipeline/stage"
	"example.org/repro/stages/artphone/artrows"
)

func TestTheNotationChangesNoScore(t *testing.T) {
	want := rows(t, simulate(t, params("cat\nskill\nS IH K\n")), artrows.Stimuli)
	ipa := strings.NewReplacer(" K", "k", " AE1", "ˈæ", " T", "t", " P", "p", " AH1", "ʌ", " AH0", "ʌ", " B", "b", " N", "n", " L", "l", " S", "s", " IH1", "ɪ", " Z", "z")
	p := params("cat\nskill\n/sɪk/\n")
	p.Stimuli.Dictionary.Data = []byte(ipa.Replace(dictionary))
	for i, got := range rows(t, simulate(t, p), artrows.Stimuli) {
		if got.Score != want[i].Score || got.Neighbours != want[i].Neighbours || strings.ContainsAny(got.Phonemes, "KS") {
			t.Errorf("got %+v, want %+v", got, want[i])
		}
	}
	p.Stimuli.File.Data = []byte("stimulus\ntsk tsk\n")
	if err := run(stage.NewEnv(t.Context()), p); err == nil || !strings.Contains(err.Error(), "not in the dictionary") {
		t.Errorf("a phrase gives %v", err)
	}
}

func TestFrequencyHelpsAWordAndHindersItsNeighbours(t *testing.T) {
	scores := func(frequencies string) (cat, bat float32) {
		p := params("cat\nbat\n")
		p.Stimuli.MSub, p.Stimuli.MLex = 1, 1
		p.Frequencies.File = stage.File{Given: frequencies != "", Data: []byte("item,frequency\n" + frequencies)}
		results := rows(t, simulate(t, p), artrows.Stimuli)
		return results[0].Score, results[1].Score
	}
	const equal = "cat,5\ncap,5\ncut,5\nbat,5\na,5\nnull,5\nskill,5\nill,5\nsill,5\nstill,5\nskills,5\n"
	cat, bat := scores("")
	if c, b := scores(equal); c != cat || b != bat {
		t.Errorf("equal frequencies give %v and %v, but none %v and %v", c, b, cat, bat)
	}
	if c, b := scores(equal + "cat,500\n"); c <= cat || b >= bat {
		t.Errorf("a frequent cat moves cat from %v to %v, and bat from %v to %v", cat, c, bat, b)
	}
}

func TestListsFromR(t *testing.T) {
	for _, list := range []string{"\"stimulus\",\"phonemes\"\n\"cat\",NA\n", "stimulus,phonemes,condition\ncat,NA,NA\n"} {
		if got := rows(t, simulate(t, params(list)), artrows.Stimuli)[0]; got.Phonemes != "K AE T" || got.Condition != "" {
			t.Errorf("%q gives %+v", list, got)
		}
	}
}

func TestAllFaultsAtOnce(t *testing.T) {
	err := run(stage.NewEnv(t.Context()), params("stimulus,condition\ncat,dense\nblorp,Dense\nsnerk\ncap(2)\n"))
	for _, part := range []string{"4 faults", "only in case", `"blorp" is not`, `"snerk" is not`, "but cap for K AE P"} {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want %q", err, part)
		}
	}
}
