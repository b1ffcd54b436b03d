//go:build unix

package remote

import (
	"io/fs"
	"syscall"
)

func groupOf(info fs.FileInfo) (group int, known bool) {
	stat, known := info.Sys().(*syscall.Stat_t)
	if !known {
		return 0, false
	}
	return int(stat.Gid), true
}
