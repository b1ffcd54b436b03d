package main

import (
	"archive/zip"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestStoredFormats opens what each format version stored. A sample is never made again.
func TestStoredFormats(t *testing.T) {
	samples, _ := filepath.Glob("testdata/formats/*.zip")
	if len(samples) == 0 {
		t.Fatal("no samples")
	}
	for _, sample := range samples {
		params := journeys("testdata/formats")
		setUp := params.Setup
		params.Setup = func(env *testscript.Env) error {
			files, err := zip.OpenReader(sample)
			if err != nil {
				return err
			}
			defer files.Close()
			return errors.Join(setUp(env), os.CopyFS(filepath.Join(env.WorkDir, "stored"), files))
		}
		t.Run(filepath.Base(sample), func(t *testing.T) { testscript.Run(t, params) })
	}
}
