//go:build integration

package vec

import "testing"

func TestRandomKernelsOnEmulatedArm(t *testing.T) {
	checkRandomKernels(t, []string{"GOARCH=arm64"}, "-exec", "qemu-aarch64")
}
