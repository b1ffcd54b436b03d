package main

import (
	"archive/zip"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestUnpackedArchives(t *testing.T) {
	params := journeys("testdata/share")
	params.Cmds["unpack"] = cmdUnpack
	testscript.Run(t, params)
}

// unpack FILE.zip DIR
func cmdUnpack(ts *testscript.TestScript, _ bool, args []string) {
	packed, err := zip.OpenReader(ts.MkAbs(args[0]))
	ts.Check(err)
	defer packed.Close()
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), packed))
}
