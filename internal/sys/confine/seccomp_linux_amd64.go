package confine

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_X86_64

// neededHere are the needed calls that only this architecture has: the one that
// gives a thread its storage, and older forms that C libraries still use.
var neededHere = []uint32{unix.SYS_ARCH_PRCTL, unix.SYS_OPEN, unix.SYS_STAT, unix.SYS_LSTAT, unix.SYS_READLINK, unix.SYS_POLL}
