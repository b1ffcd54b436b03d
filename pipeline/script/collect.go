package script

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"example.org/repro/pipeline"
	"example.org/repro/pipeline/manifest"
	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/table"
	"example.org/repro/pipeline/tabletext"
)

// maxFigureBytes is the limit for the figures of one task together.
const maxFigureBytes = 1 << 30

// What it takes to parse a table and write it again, in bytes of memory for each byte of its file and each cell of a CSV file.
const (
	memoryPerArrowByte = 8
	memoryPerCSVByte   = 6
	memoryPerCSVCell   = 96
)

// collect takes in what the program left in its scratch folder.
func (v *invocation) collect(dir string, env *stage.Env, seed int32) error {
	if err := v.collectTables(filepath.Join(dir, outputsDir), env, seed); err != nil {
		return err
	}
	return v.collectFigures(filepath.Join(dir, figuresDir), env)
}

// reserve asks for memory beside what the tables read so far hold.
func reserve(env *stage.Env, bytes int64) error {
	for _, data := range env.Tables {
		bytes += int64(len(data))
	}
	return env.Reserve(bytes)
}

// collectTables checks each output and rewrites it in canonical form.
func (v *invocation) collectTables(dir string, env *stage.Env, seed int32) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		shown, extension := outputsDir+"/"+entry.Name(), path.Ext(entry.Name())
		name := strings.TrimSuffix(entry.Name(), extension)
		output, declared := v.Outputs[name]
		switch {
		case !declared || extension != ".arrow" && extension != ".csv" || !entry.Type().IsRegular():
			return fmt.Errorf("it wrote %s, which is not NAME.arrow or NAME.csv for a declared output; figures go in %s/", shown, figuresDir)
		case env.Tables[name] != nil:
			return fmt.Errorf("it wrote both %s.arrow and %[1]s.csv", name)
		}
		key := output.Key
		if v.Per == manifest.PerSeed {
			key = slices.DeleteFunc(slices.Clone(key), func(column string) bool { return column == seedColumn })
		}
		t, err := read(filepath.Join(dir, entry.Name()), key, env)
		if err == nil && v.Per == manifest.PerSeed {
			t, err = seeded(t, seed, key, len(output.Key) > 0)
		}
		if err == nil {
			env.Tables[name], err = t.Encode()
		}
		if err != nil {
			return fmt.Errorf("%s: %w", shown, err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(v.Outputs)) {
		if env.Tables[name] == nil {
			return fmt.Errorf("it wrote neither %s/%s.arrow nor %[1]s/%[2]s.csv", outputsDir, name)
		}
	}
	return nil
}

const seedColumn = string(manifest.SeedKey)

// seeded puts the column seed in front, and before the rest of the key if there is one. The program may have written it.
func seeded(t *table.Table, seed int32, key []string, keyed bool) (*table.Table, error) {
	written := t.Column(seedColumn)
	for row := 0; written != nil && row < t.Len(); row++ {
		if written.Text(row) != fmt.Sprint(seed) {
			return nil, fmt.Errorf("its column seed has %q, but this is seed %d; leave the column out, as repro adds it", written.Text(row), seed)
		}
	}
	if keyed {
		key = append([]string{seedColumn}, key...)
	}
	columns := []*table.Column{table.NewColumn(seedColumn, slices.Repeat([]int32{seed}, t.Len()), nil)}
	return table.New(append(columns, slices.DeleteFunc(t.Columns, func(c *table.Column) bool { return c == written })...), key)
}

func read(name string, key []string, env *stage.Env) (*table.Table, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	isArrow, estimate := filepath.Ext(name) == ".arrow", memoryPerCSVByte*info.Size()
	if isArrow {
		estimate = memoryPerArrowByte * info.Size()
	} else if info.Size() > tabletext.MaxCSVBytes {
		return nil, fmt.Errorf("the file is larger than the limit of %s; write an Arrow file instead", humanize.IBytes(tabletext.MaxCSVBytes))
	}
	if err := reserve(env, estimate); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	if isArrow {
		if data, err = table.Import(data, key); err != nil {
			return nil, err
		}
		return table.Parse(data)
	}
	cells := bytes.Count(data, []byte(",")) + bytes.Count(data, []byte("\n"))
	if err := reserve(env, estimate+memoryPerCSVCell*int64(cells)); err != nil {
		return nil, err
	}
	return tabletext.ReadCSV(data, key)
}

func (v *invocation) collectFigures(dir string, env *stage.Env) error {
	var names []string
	var total int64
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		names, total = append(names, name), total+info.Size()
		switch {
		case !info.Mode().IsRegular():
			return fmt.Errorf("%s/%s is not a plain file", figuresDir, name)
		case strings.ContainsAny(name, "\r\n"):
			return fmt.Errorf("the name of the figure %q has a line end in it", name)
		case len(names) > MaxFiles || total > maxFigureBytes:
			return fmt.Errorf("its figures are more than the limit of %d files or %s", MaxFiles, humanize.IBytes(maxFigureBytes))
		}
		return nil
	})
	if err == nil {
		err = reserve(env, 2*total)
	}
	for _, name := range names {
		if err == nil {
			env.Files[path.Join(figuresDir, v.Name, name)], err = pipeline.ReadFile(filepath.Join(dir, name))
		}
	}
	return err
}
