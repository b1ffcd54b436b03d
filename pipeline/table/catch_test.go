package table

import "testing"

func TestOurOwnPanicIsNotBlamedOnTheFile(t *testing.T) {
	var err error
	defer func() {
		if recover() == nil {
			t.Errorf("a failed bounds check became the error %v", err)
		}
	}()
	defer catch(&err)
	new(Column).Bool(0)
}
