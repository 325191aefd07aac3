package confine

import (
	"fmt"
	"os"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// Thread confines the calling thread, and every process that it starts, for good.
// They may read and execute anything, but write only under the given paths, which
// must exist, and have no sockets. Unlike [Apply], it holds all of that or fails.
//
// The goroutine must be locked to its thread and must end that way, even after an
// error, so that Go runs nothing else there.
func Thread(writable []string) error {
	abi, err := landlockVersion()
	if err != nil {
		return err
	}
	if abi < abiTruncate {
		return fmt.Errorf("this kernel's Landlock, version %d, lets any file be truncated; Linux 6.2 mends that", abi)
	}
	const allWrites = writeRights | otherWrites
	const devices = ll.AccessFSMakeChar | ll.AccessFSMakeBlock // by which root could write a disk
	for _, path := range writable {
		if _, err := os.Stat(path); err != nil {
			return err
		}
	}
	rules, _ := allow(writable, allWrites&^devices)
	ruleset, flags, err := landlock.Config{HandledAccessFS: allWrites, Scoped: scopes(abi)}.NewRulesetFD(rules...)
	if err != nil {
		return fmt.Errorf("the kernel refused Landlock (%w)", err)
	}
	defer unix.Close(ruleset)
	if err := filterThread(); err != nil { // it also sets no_new_privs, which Landlock needs
		return err
	}
	if err := ll.LandlockRestrictSelf(ruleset, flags); err != nil {
		return fmt.Errorf("the kernel refused Landlock (%w)", err)
	}
	return nil
}
