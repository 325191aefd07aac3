//go:build amd64 || arm64

package confine

import (
	"encoding/binary"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"

	"lockstep/protocol"
)

// guestNeeds are the calls that an interpreter and the C library need beyond
// [needed]. Like those, none reaches outside the process but through a descriptor
// that it has.
var guestNeeds = []uint32{
	// Files.
	unix.SYS_DUP, unix.SYS_DUP3, unix.SYS_PWRITE64, unix.SYS_PREADV, unix.SYS_PWRITEV, unix.SYS_PREADV2, unix.SYS_PWRITEV2,
	unix.SYS_FSYNC, unix.SYS_FDATASYNC, unix.SYS_FTRUNCATE, unix.SYS_FALLOCATE, unix.SYS_FLOCK, unix.SYS_FADVISE64,
	unix.SYS_SENDFILE, unix.SYS_COPY_FILE_RANGE, unix.SYS_STATFS, unix.SYS_FSTATFS, unix.SYS_CHDIR, unix.SYS_FCHDIR, unix.SYS_UMASK,
	// Waiting, memory and its own signals.
	unix.SYS_PSELECT6, unix.SYS_WAIT4, unix.SYS_MSYNC, unix.SYS_MLOCK, unix.SYS_MUNLOCK, unix.SYS_MEMBARRIER, unix.SYS_SET_TID_ADDRESS,
	unix.SYS_RT_SIGPENDING, unix.SYS_RT_SIGSUSPEND, unix.SYS_RT_SIGTIMEDWAIT, unix.SYS_GETITIMER,
	// Questions.
	unix.SYS_CLOCK_GETRES, unix.SYS_TIMES, unix.SYS_GETRUSAGE, unix.SYS_GETRLIMIT, unix.SYS_SYSINFO, unix.SYS_GETCPU,
	unix.SYS_GETPPID, unix.SYS_GETPGID, unix.SYS_GETSID, unix.SYS_GETGROUPS, unix.SYS_GETRESUID, unix.SYS_GETRESGID,
}

// fileChanges are for a guest that may write any file. Landlock does not judge
// the later ones.
var fileChanges = []uint32{
	unix.SYS_MKDIRAT, unix.SYS_UNLINKAT, unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2, unix.SYS_LINKAT, unix.SYS_SYMLINKAT, unix.SYS_TRUNCATE,
	unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_FCHMODAT2, unix.SYS_FCHOWN, unix.SYS_FCHOWNAT, unix.SYS_UTIMENSAT,
	unix.SYS_GETXATTR, unix.SYS_LGETXATTR, unix.SYS_FGETXATTR, unix.SYS_LISTXATTR, unix.SYS_LLISTXATTR, unix.SYS_FLISTXATTR,
	unix.SYS_SETXATTR, unix.SYS_LSETXATTR, unix.SYS_FSETXATTR,
}

// networking is for a guest that may use the network.
var networking = []uint32{
	unix.SYS_SOCKET, unix.SYS_SOCKETPAIR, unix.SYS_CONNECT, unix.SYS_BIND, unix.SYS_LISTEN, unix.SYS_ACCEPT, unix.SYS_ACCEPT4,
	unix.SYS_SENDTO, unix.SYS_SENDMSG, unix.SYS_SENDMMSG, unix.SYS_RECVFROM, unix.SYS_RECVMSG, unix.SYS_RECVMMSG, unix.SYS_SHUTDOWN,
	unix.SYS_GETSOCKOPT, unix.SYS_SETSOCKOPT, unix.SYS_GETSOCKNAME, unix.SYS_GETPEERNAME,
}

// guestFilter is [processFilter] with what a guest needs, and what its policy opens.
func guestFilter(policy protocol.OSPolicy, pid uint32) code {
	rules := []code{
		anyOf(guestNeeds, pass),
		anyOf(guestNeedsHere, pass),
		is(unix.SYS_IOCTL, loadSecond, anyOf([]uint32{unix.TCGETS, unix.TIOCINQ, fioNonBlocking, fioCloseOnExec, fioKeepOnExec}, pass), deny),
		// It may read a limit, and not set one: root could lift its cap on memory.
		is(unix.SYS_PRLIMIT64, loadThird, is(0, loadThirdHigh, is(0, pass)), deny),
		// Any other command goes on to the rule that every process has.
		is(unix.SYS_FCNTL, loadSecond, anyOf([]uint32{
			unix.F_DUPFD, unix.F_DUPFD_CLOEXEC, unix.F_GETLK, unix.F_SETLK, unix.F_SETLKW, unix.F_OFD_GETLK, unix.F_OFD_SETLK, unix.F_OFD_SETLKW,
		}, pass), loadNumber),
	}
	if policy.FSWrite == nil {
		rules = append(rules, anyOf(fileChanges, pass), anyOf(fileChangesHere, pass))
	}
	if policy.Net == AnyNet {
		rules = append(rules, anyOf(networking, pass))
	}
	return newFilter(append(rules, processRules(pid)...)...)
}

// The requests of ioctl that set a descriptor's own flags, from asm-generic/ioctls.h.
const (
	fioNonBlocking = 0x5421 // FIONBIO
	fioKeepOnExec  = 0x5450 // FIONCLEX
	fioCloseOnExec = 0x5451 // FIOCLEX
)

// guestFilterBytes returns [guestFilter] as the kernel reads it.
func guestFilterBytes(policy protocol.OSPolicy, pid uint32) ([]byte, error) {
	raw, err := bpf.Assemble(guestFilter(policy, pid))
	if err != nil {
		return nil, err
	}
	return binary.Append(nil, binary.NativeEndian, raw)
}
