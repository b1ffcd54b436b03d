package script

import (
	"io/fs"
	"syscall"
	"time"
)

// changeTime is when a file or its times last changed. No program can set it back.
func changeTime(info fs.FileInfo) time.Time {
	return time.Unix(info.Sys().(*syscall.Stat_t).Ctimespec.Unix())
}
