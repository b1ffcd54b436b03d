package cache

import (
	"os"
	"syscall"
	"testing"
)

// Windows refuses to replace a file that another task has open.
func TestAFileInUseDoesNotFailAWrite(t *testing.T) {
	t.Cleanup(func() { rename = os.Rename })
	for name, refuse := range map[string]func(attempt int, from, to string) error{
		"for a moment": func(attempt int, from, to string) error {
			if attempt < 5 {
				return syscall.EBUSY
			}
			return os.Rename(from, to)
		},
		"by a task that has just written the same": func(attempt int, from, to string) error {
			if attempt > 2 {
				t.Error("the write waited for a file that was already right")
			}
			data, _ := os.ReadFile(from)
			if err := os.WriteFile(to, data, 0o666); err != nil {
				return err
			}
			return syscall.EBUSY
		},
	} {
		attempt := 0
		rename = func(from, to string) error { attempt++; return refuse(attempt, from, to) }
		c, err := Open(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		hash, err := c.Put([]byte("object"))
		if left, _ := os.ReadDir(c.path(tempDir)); err != nil || c.Verify(hash) != nil || len(left) > 0 {
			t.Errorf("in use %s: %v, and %d temporary files are left", name, err, len(left))
		}
	}
}
