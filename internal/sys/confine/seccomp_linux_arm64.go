package confine

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_AARCH64

// These are empty: this architecture has no older forms of any call.
var neededHere, guestNeedsHere, fileChangesHere []uint32
