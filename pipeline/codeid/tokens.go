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
	"strconv"
	"strings"

	"example.org/repro/pipeline/digest"
)

// hashPackage hashes what the compiler would see of the package in dir, and lists its imports.
func hashPackage(sources fs.FS, dir string) (digest.Hash, []string, error) {
	entries, err := fs.ReadDir(sources, dir)
	if err != nil {
		return digest.Hash{}, nil, err
	}
	sum := sha256.New()
	var found goFacts
	for _, entry := range entries {
		name, extension := entry.Name(), path.Ext(entry.Name())
		compiled := extension == ".go" || extension == ".s" || extension == ".h"
		if entry.IsDir() || !compiled || strings.HasSuffix(name, "_test.go") || name[0] == '.' || name[0] == '_' {
			continue
		}
		source, err := fs.ReadFile(sources, path.Join(dir, name))
		if err != nil {
			return digest.Hash{}, nil, err
		}
		if extension == ".go" {
			addFile(sum, name, found.tokens(source))
		} else {
			addFile(sum, name, assemblyLines(source))
		}
	}
	if found.files == 0 {
		return digest.Hash{}, nil, errors.New("its sources are missing")
	}
	for _, pattern := range found.embeds {
		if err := addEmbedded(sum, sources, dir, pattern); err != nil {
			return digest.Hash{}, nil, err
		}
	}
	return digest.Hash(sum.Sum(nil)), found.imports, nil
}

func addFile(sum io.Writer, name string, content []byte) {
	_, _ = fmt.Fprintf(sum, "%q %s\n", name, digest.Of(content))
}

// goFacts collects what a package's Go files refer to.
type goFacts struct {
	files   int
	imports []string
	embeds  []string
}

// tokens spells a Go file without comments or layout, but with its directives.
func (facts *goFacts) tokens(source []byte) []byte {
	facts.files++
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
				facts.embeds = append(facts.embeds, strings.Fields(patterns)...)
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
				facts.imports = append(facts.imports, imported)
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
