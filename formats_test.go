package main

import (
	"archive/zip"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestStoredFormats opens what each format version stored: N.txtar finds N.zip unpacked in the folder "stored".
// A sample is never made again.
func TestStoredFormats(t *testing.T) {
	params := journeys("testdata/formats")
	setUp := params.Setup
	params.Setup = func(env *testscript.Env) error {
		version := strings.TrimPrefix(filepath.Base(env.WorkDir), "script-")
		files, err := zip.OpenReader(filepath.Join(params.Dir, version+".zip"))
		if err != nil {
			return err
		}
		defer files.Close()
		return errors.Join(setUp(env), os.CopyFS(filepath.Join(env.WorkDir, "stored"), files))
	}
	testscript.Run(t, params)
}
