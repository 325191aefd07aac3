//go:build !linux

package testenv

import "testing"

// Landlock demands a kernel that can confine a run in full.
func Landlock(t testing.TB) {
	t.Helper()
	lack(t, "Linux")
}

func hasLandlock() bool { return false }
