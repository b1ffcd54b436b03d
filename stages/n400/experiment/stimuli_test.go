package experiment_test

import (
	"fmt"
	"testing"

	"example.org/repro/pipeline/table"
	"example.org/repro/stages/internal/stagetest"
	"example.org/repro/stages/n400/experiment"
	"example.org/repro/stages/n400/lexicon"
)

func TestRowsOfOnePairKeepTheirCovariates(t *testing.T) {
	s := with(`"cue","target","rt"` + "\n" + `"dog","cat",510` + "\n" + `NA,"cat",NA` + "\n" + `"dog","cat",495.5`).With(set{"pairs.columns": "prime=cue"})
	run := trained(t).Then(t, s, experiment.Stage)
	trials, err := table.Parse(run.Tables["experiment_trials"])
	if err != nil {
		t.Fatal(err)
	}
	var got string
	for row := range trials.Len() {
		for _, name := range []string{"condition", "prime", "occurrence", "rt"} {
			got += trials.Column(name).Text(row) + ","
		}
	}
	if want := "all,,1,," + "all,dog,1,510," + "all,dog,2,495.5,"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if pairs := stagetest.Rows(t, run, experiment.Tables.Amplitudes)[0].Pairs; pairs != 2 {
		t.Errorf("the condition's mean is over %d pairs", pairs)
	}
}

func TestAllFaultsComeWithSettingsThatWouldDo(t *testing.T) {
	s := with("prime,target\ndog,kitten\nfox,cat\nhe's,cat\n")
	const length, consonants, vowels = "6", "'cdfghknstx", "aeio"
	stagetest.Refuses(t, s, experiment.Stage, "line 2", "line 3", "line 4",
		fmt.Sprintf("lexicon.length = %s and lexicon.consonants = %q and lexicon.vowels = %q", length, consonants, vowels))
	s = s.With(set{"lexicon.length": length, "lexicon.consonants": consonants, "lexicon.vowels": vowels})
	if err := stagetest.Validate(s, experiment.Stage); err != nil || stagetest.Validate(s, lexicon.Stage) != nil {
		t.Errorf("following the advice gives %v", err)
	}
	stagetest.Refuses(t, with("prime,target\nNA,cat\n"), experiment.Stage, "R's mark for an empty cell")
	stagetest.Refuses(t, with("target,related,unrelated\ncat,dog,cot\n"), experiment.Stage, "One row is one pair")
}
