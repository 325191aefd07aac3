package confine

import (
	"errors"
	"fmt"
	"os"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// open makes the ruleset, which allows nothing yet, and finds what the system lacks.
func (g *Guest) open() {
	_, g.applied.seccompErr = guestFilterBytes(g.policy, 0)
	abi, err := landlockVersion()
	if err != nil {
		g.applied.landlockErr = err
		return
	}
	attr := ll.RulesetAttr{HandledAccessFS: uint64(g.handled(abi)), Scoped: uint64(scopes(abi))}
	if abi >= abiTCP && g.policy.Net != AnyNet {
		attr.HandledAccessNet = ll.AccessNetBindTCP | ll.AccessNetConnectTCP
	}
	fd, err := ll.LandlockCreateRuleset(&attr, 0)
	if err != nil {
		g.applied.landlockErr = fmt.Errorf("the kernel refused Landlock (%w)", err)
		return
	}
	g.ruleset, g.applied.abi = os.NewFile(uintptr(fd), "ruleset"), abi
}

// handled is [handledRights], and always moving a file between directories. Landlock
// refuses that unless it is both handled and allowed.
func (g *Guest) handled(abi int) landlock.AccessFSSet {
	rights := handledRights(g.policy, abi)
	if abi >= abiRefer {
		rights |= ll.AccessFSRefer
	}
	return rights
}

// Prepare allows the policy's paths, and those of reads that exist. It returns
// the steps for the process pid.
func (g *Guest) Prepare(pid int, reads []string) (steps Steps, err error) {
	if g.applied.seccompErr == nil {
		steps.Seccomp = unix.SYS_SECCOMP
		steps.Filter, err = guestFilterBytes(g.policy, uint32(pid))
	}
	if g.ruleset == nil {
		return steps, err
	}
	steps.RestrictSelf = unix.SYS_LANDLOCK_RESTRICT_SELF

	errs := []error{err}
	allow := func(paths []string, rights landlock.AccessFSSet) {
		for _, path := range paths {
			errs = append(errs, g.allow(path, rights))
		}
	}
	var granted []string
	if g.policy.FSRead != nil {
		granted, g.applied.widenedRead = existing(*g.policy.FSRead)
		allow(granted, readRights)
		allow(reads, readRights)
	}
	if g.policy.FSWrite != nil {
		granted, g.applied.widenedWrite = existing(*g.policy.FSWrite)
		allow(granted, writeRights)
		allow([]string{os.DevNull}, writeRights)
	} else {
		allow([]string{"/"}, ll.AccessFSRefer)
	}
	return steps, errors.Join(errs...)
}

// allow adds a rule for path, unless that cannot be reached.
func (g *Guest) allow(path string, rights landlock.AccessFSSet) error {
	file, err := os.OpenFile(path, unix.O_PATH, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	rights &= g.handled(g.applied.abi)
	if info, err := file.Stat(); err != nil || !info.IsDir() {
		rights &= fileRights
	}
	if rights == 0 {
		return nil
	}
	rule := ll.PathBeneathAttr{AllowedAccess: uint64(rights), ParentFd: int(file.Fd())}
	err = ll.LandlockAddPathBeneathRule(int(g.ruleset.Fd()), &rule, 0)
	if err != nil && !errors.Is(err, unix.EBADFD) { // which is a pipe or a socket, and needs no rule
		return fmt.Errorf("the kernel refused Landlock's rule for %s (%w)", path, err)
	}
	return nil
}
