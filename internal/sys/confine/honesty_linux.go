//go:build lockstep_honesty && (amd64 || arm64)

package confine

import (
	"os"

	"golang.org/x/sys/unix"
)

// In a build for the honesty test, a variable makes the kernel answer as one with
// no Landlock does. All that finds that out and copes with it is the real code.
func init() {
	if os.Getenv("LOCKSTEP_HONESTY_NO_LANDLOCK") == "" {
		return
	}
	if err := install(newFilter(is(unix.SYS_LANDLOCK_CREATE_RULESET, unknown), pass), everyThread); err != nil {
		panic(err)
	}
}
