//go:build !unix

package remote

import "io/fs"

func groupOf(fs.FileInfo) (group int, known bool) { return 0, false }
