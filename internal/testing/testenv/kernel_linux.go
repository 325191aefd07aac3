package testenv

import (
	"testing"

	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
)

// Landlock demands a kernel that can confine a run in full.
func Landlock(t testing.TB) {
	t.Helper()
	Need(t, "Landlock 3 or later", hasLandlock())
}

func hasLandlock() bool {
	abi, err := ll.LandlockGetABIVersion()
	return err == nil && abi >= 3
}
