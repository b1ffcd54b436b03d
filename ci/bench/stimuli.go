package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"
)

const debianDictionary = "/usr/share/pocketsphinx/model/en-us/cmudict-en-us.dict"

// stimuli runs words that are spread evenly over a real dictionary, long ones too.
func stimuli(b *bench) []row {
	const count = 1000
	dictionary, err := filepath.Abs(b.dictionary)
	b.check(err)
	text, err := os.ReadFile(dictionary)
	if err != nil {
		b.check(fmt.Errorf("%w; install Debian's pocketsphinx-en-us, or name a copy of CMUdict with -dictionary", err))
		return nil
	}
	var words []string
	for line := range strings.Lines(string(text)) {
		word, _, _ := strings.Cut(strings.ToLower(line), " ")
		if word != "" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == "" {
			words = append(words, word)
		}
	}
	if b.expect(len(words) >= 100*count, "%s has only %d words; the target is for a full dictionary", dictionary, len(words)); b.err != nil {
		return nil
	}
	list := "stimulus\n"
	for i := range count {
		list += words[i*len(words)/count] + "\n"
	}
	file := filepath.Join(b.scratch, "stimuli.txt")
	b.check(os.WriteFile(file, []byte(list), 0o666))

	c := b.repro("", "run", "stimuli", set("stimuli.file", file), set("stimuli.dictionary", dictionary))
	runs := alternate(b.rounds, func() usage { return b.cold(c).usage })[0]
	return []row{
		{"1,000 stimuli: wall time", each(runs, wall), seconds, atMost(5), "a dictionary of " + humanize.Comma(int64(len(words))) + " words"},
		{"1,000 stimuli: memory", each(runs, memory), megabytes, atMost(300e6), ""},
	}
}
