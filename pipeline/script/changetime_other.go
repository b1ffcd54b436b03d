//go:build !linux && !darwin

package script

import (
	"io/fs"
	"time"
)

// changeTime is not known here, so every file may just have changed.
func changeTime(fs.FileInfo) time.Time { return time.Now() }
