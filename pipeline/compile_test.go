package pipeline

import (
	"os"
	"testing"

	"example.org/repro/pipeline/codeid"
	"example.org/repro/pipeline/stage"
)

func identityOf(t *testing.T, s stage.Stage) (*Job, error) {
	module, err := codeid.Open(os.DirFS(".."))
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := Compile(s, nil, module)
	if err != nil {
		t.Fatal(err)
	}
	return compiled.Prepare(Binding{Files: &Snapshot{}})
}

func TestCodeIdentityIsThatOfTheFunction(t *testing.T) {
	for name, s := range map[string]stage.Stage{
		"no parameters":   stage.Define(stage.Spec{}, func(*stage.Env, struct{}) error { return nil }),
		"a borrowed type": stage.Define(stage.Spec{}, func(*stage.Env, stage.Seeded) error { return nil }),
	} {
		if job, err := identityOf(t, s); err != nil || job.Code["pipeline"].IsZero() {
			t.Errorf("%s: the identity lacks the function's package: %v, %v", name, job, err)
		}
	}
}

func TestAnEmptyCodeIdentityIsRefused(t *testing.T) {
	s := stage.Define[struct{}](stage.Spec{}, nil)
	for _, packages := range [][]string{s.Packages, nil, {"strings"}} {
		s.Packages = packages
		if job, err := identityOf(t, s); err == nil {
			t.Errorf("%q gives the identity %v", packages, job.Code)
		}
	}
}
