package proc

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// CapMemory lets the process pid, which should be idle, map at most growth
// bytes of memory more than it has now. What an idle process has depends on how
// it was built, so no fixed allowance would do.
func CapMemory(pid int, growth int64) error {
	statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	if err != nil {
		return err
	}
	var skip, pages uint64
	if _, err := fmt.Sscan(string(statm), &skip, &skip, &skip, &skip, &skip, &pages); err != nil {
		return fmt.Errorf("reading /proc/%d/statm: %w", pid, err)
	}
	// RLIMIT_AS would count the address space that Go reserves and never uses.
	var limit unix.Rlimit
	if err := unix.Prlimit(pid, unix.RLIMIT_DATA, nil, &limit); err != nil {
		return os.NewSyscallError("prlimit", err)
	}
	limit.Cur = min(limit.Cur, pages*uint64(os.Getpagesize())+uint64(growth))
	limit.Max = limit.Cur
	return os.NewSyscallError("prlimit", unix.Prlimit(pid, unix.RLIMIT_DATA, &limit, nil))
}
