package confine

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_AARCH64

// deniedHere is empty: this architecture has no older forms of the denied calls.
var deniedHere []uint32
