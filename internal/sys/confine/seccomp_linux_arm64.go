package confine

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_AARCH64

// neededHere is empty: this architecture has no older forms of the needed calls.
var neededHere []uint32
