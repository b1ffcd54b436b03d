// Package busy waits for files that another process has open. Windows, and Windows shares mounted elsewhere, refuse to
// replace or remove such a file, and to open one that is being replaced.
package busy

import (
	"errors"
	"io/fs"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/robustio"
)

// Is reports whether err may only mean that a file is in use. Unlike robustio it leaves out a missing file, which is
// routine in a cache and must not cost a wait.
func Is(err error) bool {
	return errors.Is(err, syscall.EBUSY) || robustio.IsEphemeralError(err) && !errors.Is(err, fs.ErrNotExist)
}

// Retry repeats an operation for up to two seconds while its file is in use.
func Retry(operation func() error) error {
	err := operation()
	for pause := time.Millisecond; Is(err) && pause < 2*time.Second; pause *= 2 {
		time.Sleep(pause)
		err = operation()
	}
	return err
}
