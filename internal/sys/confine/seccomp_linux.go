//go:build amd64 || arm64

package confine

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// denied are the system calls that always fail, on every architecture.
var denied = []uint32{
	// The machine.
	unix.SYS_ACCT, unix.SYS_ADJTIMEX, unix.SYS_BPF, unix.SYS_CLOCK_ADJTIME, unix.SYS_CLOCK_SETTIME, unix.SYS_SETTIMEOFDAY,
	unix.SYS_INIT_MODULE, unix.SYS_FINIT_MODULE, unix.SYS_DELETE_MODULE, unix.SYS_KEXEC_LOAD, unix.SYS_KEXEC_FILE_LOAD,
	unix.SYS_PERF_EVENT_OPEN, unix.SYS_QUOTACTL, unix.SYS_REBOOT, unix.SYS_SWAPON, unix.SYS_SWAPOFF,
	unix.SYS_ADD_KEY, unix.SYS_KEYCTL, unix.SYS_REQUEST_KEY,
	// Mounts and namespaces.
	unix.SYS_CHROOT, unix.SYS_PIVOT_ROOT, unix.SYS_MOUNT, unix.SYS_UMOUNT2, unix.SYS_MOUNT_SETATTR, unix.SYS_MOVE_MOUNT,
	unix.SYS_FSCONFIG, unix.SYS_FSMOUNT, unix.SYS_FSOPEN, unix.SYS_FSPICK, unix.SYS_OPEN_TREE, unix.SYS_SETNS, unix.SYS_UNSHARE,
	// Ways round this filter, Landlock or the memory cap.
	unix.SYS_IO_URING_SETUP, unix.SYS_IO_URING_ENTER, unix.SYS_IO_URING_REGISTER, unix.SYS_PERSONALITY, unix.SYS_USERFAULTFD,
	unix.SYS_NAME_TO_HANDLE_AT, unix.SYS_OPEN_BY_HANDLE_AT, unix.SYS_SETRLIMIT, unix.SYS_PRLIMIT64,
	// Other processes.
	unix.SYS_EXECVE, unix.SYS_EXECVEAT, unix.SYS_PTRACE, unix.SYS_TKILL, unix.SYS_PIDFD_GETFD, unix.SYS_PIDFD_SEND_SIGNAL,
	unix.SYS_PROCESS_MADVISE, unix.SYS_PROCESS_VM_READV, unix.SYS_PROCESS_VM_WRITEV,
	// Sockets.
	unix.SYS_SOCKET, unix.SYS_SOCKETPAIR, unix.SYS_CONNECT, unix.SYS_BIND, unix.SYS_LISTEN, unix.SYS_ACCEPT, unix.SYS_ACCEPT4,
	// What is known about a file, which Landlock leaves open.
	unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_FCHMODAT2, unix.SYS_FCHOWN, unix.SYS_FCHOWNAT, unix.SYS_UTIMENSAT,
	unix.SYS_SETXATTR, unix.SYS_LSETXATTR, unix.SYS_FSETXATTR, unix.SYS_SETXATTRAT,
	unix.SYS_REMOVEXATTR, unix.SYS_LREMOVEXATTR, unix.SYS_FREMOVEXATTR, unix.SYS_REMOVEXATTRAT,
}

// code is part of a filter.
type code = []bpf.Instruction

// What a filter may load from struct seccomp_data. An argument is the low half
// of its register, which is all that the kernel reads of those tested here.
var (
	loadNumber = code{bpf.LoadAbsolute{Off: 0, Size: 4}}
	loadArch   = code{bpf.LoadAbsolute{Off: 4, Size: 4}}
	loadFirst  = code{bpf.LoadAbsolute{Off: 16, Size: 4}}
	loadSecond = code{bpf.LoadAbsolute{Off: 24, Size: 4}}
)

// What it may answer.
var (
	pass    = code{bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}}
	deny    = code{bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)}}
	unknown = code{bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)}}
	kill    = code{bpf.RetConstant{Val: unix.SECCOMP_RET_KILL_PROCESS}}
)

// x32 marks the calls of the ABI that shares x86-64's architecture number.
const x32 = 1 << 30

// when runs body, which must answer, if the word last loaded passes a test.
func when(test bpf.JumpTest, value uint32, body ...code) code {
	all := slices.Concat(body...)
	return append(code{bpf.JumpIf{Cond: test, Val: value, SkipFalse: uint8(len(all))}}, all...)
}

func is(value uint32, body ...code) code { return when(bpf.JumpEqual, value, body...) }

// filter returns the code that judges each system call of process pid. It is not
// built with go-seccomp-bpf, whose filters pass every call of a foreign architecture.
func filter(pid uint32) code {
	parts := []code{
		loadArch, when(bpf.JumpNotEqual, auditArch, kill),
		loadNumber, when(bpf.JumpGreaterOrEqual, x32, unknown),
		is(unix.SYS_IOCTL, loadSecond, is(unix.TIOCSTI, deny), is(unix.TIOCLINUX, deny), pass),
		is(unix.SYS_CLONE, loadFirst, when(bpf.JumpBitsSet, unix.CLONE_THREAD, pass), deny),
		is(unix.SYS_CLONE3, unknown), // its flags are out of sight, and its callers fall back to clone
	}
	for _, signal := range []uint32{unix.SYS_KILL, unix.SYS_TGKILL, unix.SYS_RT_SIGQUEUEINFO, unix.SYS_RT_TGSIGQUEUEINFO} {
		parts = append(parts, is(signal, loadFirst, is(pid, pass), deny))
	}
	for _, call := range slices.Concat(denied, deniedHere) {
		parts = append(parts, is(call, deny))
	}
	return slices.Concat(append(parts, pass)...)
}

func installFilter() error { return install(filter(uint32(os.Getpid()))) }

// install puts a filter on every thread.
func install(filter code) error {
	raw, err := bpf.Assemble(filter)
	if err != nil {
		return err
	}
	words := make([]unix.SockFilter, len(raw))
	for i, r := range raw {
		words[i] = unix.SockFilter{Code: r.Op, Jt: r.Jt, Jf: r.Jf, K: r.K}
	}
	// no_new_privs is a thread's own, until the filter takes it to the others.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("the kernel refused no_new_privs (%w)", err)
	}
	program := unix.SockFprog{Len: uint16(len(words)), Filter: &words[0]}
	thread, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&program)))
	switch {
	case errno != 0:
		return fmt.Errorf("the kernel refused seccomp (%w)", errno)
	case thread != 0:
		return fmt.Errorf("thread %d could not take the seccomp filter", thread)
	}
	return nil
}
