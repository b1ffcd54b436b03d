package codeid

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"go/scanner"
	"go/token"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"example.org/repro/pipeline/digest"
)

// scanned is what a package's compiled files come to.
type scanned struct {
	Tokens  digest.Hash `json:"tokens"`
	Imports []string    `json:"imports,omitempty"`
	Embeds  []string    `json:"embeds,omitempty"`
}

// compiled reports whether the go command builds a file of this name into a binary, on any platform.
func compiled(name string) bool {
	extension := path.Ext(name)
	return (extension == ".go" || extension == ".s" || extension == ".h") &&
		!strings.HasSuffix(name, "_test.go") && name[0] != '.' && name[0] != '_'
}

// scan hashes what the compiler would see of the package in dir.
func scan(sources fs.FS, dir string) (found scanned, err error) {
	entries, err := fs.ReadDir(sources, dir)
	if err != nil {
		return found, err
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.IsDir() || !compiled(e.Name()) })
	if len(entries) == 0 {
		return found, errors.New("its sources are missing")
	}
	sum := sha256.New()
	for _, entry := range entries {
		source, err := fs.ReadFile(sources, path.Join(dir, entry.Name()))
		if err != nil {
			return found, err
		}
		if path.Ext(entry.Name()) == ".go" {
			addFile(sum, entry.Name(), found.tokens(source))
		} else {
			addFile(sum, entry.Name(), assemblyLines(source))
		}
	}
	slices.Sort(found.Imports)
	found.Tokens, found.Imports = digest.Hash(sum.Sum(nil)), slices.Compact(found.Imports)
	return found, nil
}

// hash adds the files that the package embeds.
func (found scanned) hash(sources fs.FS, dir string) (digest.Hash, error) {
	sum := sha256.New()
	sum.Write(found.Tokens[:])
	for _, pattern := range found.Embeds {
		if err := addEmbedded(sum, sources, dir, pattern); err != nil {
			return digest.Hash{}, err
		}
	}
	return digest.Hash(sum.Sum(nil)), nil
}

func addFile(sum io.Writer, name string, content []byte) {
	_, _ = fmt.Fprintf(sum, "%q %s\n", name, digest.Of(content))
}

// tokens spells a Go file without comments or layout, but with its directives. It notes the imports and embeds.
func (found *scanned) tokens(source []byte) []byte {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, scanner.ScanComments)
	text := make([]byte, 0, len(source))
	separator := token.ILLEGAL // held back, since one before a closing bracket is only layout
	importing := false
	for {
		_, tok, literal := s.Scan()
		switch tok {
		case token.EOF:
			return text
		case token.COMMENT:
			if !strings.HasPrefix(literal, "//go:") || strings.HasPrefix(literal, "//go:generate") {
				continue
			}
			if patterns, embeds := strings.CutPrefix(literal, "//go:embed"); embeds {
				found.Embeds = append(found.Embeds, strings.Fields(patterns)...)
			}
		case token.COMMA, token.SEMICOLON:
			if separator != token.ILLEGAL {
				text = append(text, byte(separator), 0)
			}
			separator = tok
			continue
		case token.RPAREN, token.RBRACE, token.RBRACK:
			separator = token.ILLEGAL
		case token.IMPORT, token.CONST, token.VAR, token.TYPE, token.FUNC:
			importing = tok == token.IMPORT
		case token.STRING:
			if importing {
				imported, _ := strconv.Unquote(literal) // the scanner has vetted it
				found.Imports = append(found.Imports, imported)
			}
		}
		if separator != token.ILLEGAL {
			text, separator = append(text, byte(separator), 0), token.ILLEGAL
		}
		text = append(append(append(text, byte(tok)), literal...), 0)
	}
}

// assemblyLines drops line comments, blank lines and indentation. A line with a string is kept whole.
func assemblyLines(source []byte) []byte {
	text := make([]byte, 0, len(source))
	for line := range bytes.Lines(source) {
		if code, _, found := bytes.Cut(line, []byte("//")); found &&
			!bytes.ContainsRune(code, '"') && !bytes.HasPrefix(line, []byte("//go:")) {
			line = code
		}
		if line = bytes.TrimSpace(line); len(line) > 0 {
			text = append(append(text, line...), '\n')
		}
	}
	return text
}

func addEmbedded(sum io.Writer, sources fs.FS, dir, pattern string) error {
	pattern = strings.TrimPrefix(strings.Trim(pattern, "\"`"), "all:")
	matches, err := fs.Glob(sources, path.Join(dir, pattern))
	if err != nil || len(matches) == 0 {
		return fmt.Errorf("the embedded files %s are missing", pattern)
	}
	for _, match := range matches {
		err := fs.WalkDir(sources, match, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := fs.ReadFile(sources, name)
			addFile(sum, name, content)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
