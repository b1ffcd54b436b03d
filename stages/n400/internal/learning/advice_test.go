package learning

import (
	"testing"

	"example.org/repro/simkernel/erp"
)

func TestRemedyForALateCollapse(t *testing.T) {
	curve := []erp.Milestone{{Epoch: 0}, {Epoch: 100, Nearest: 77}, {Epoch: 200, Nearest: 75}, {Epoch: 300, Nearest: 74}, {Epoch: 400, Nearest: 30}}
	got := Job{Phase: erp.Late, Schedule: Schedule{Epochs: 400, Rate: .001}}.remedy(curve, 75)
	if want := "It had learned them by epoch 200 and then lost them: set train.epochs = 200; or lower train.rate (now 0.001)"; got != want {
		t.Errorf("got %q", got)
	}
}
