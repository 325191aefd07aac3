//go:build amd64 || arm64

package confine

import (
	"encoding/binary"
	"testing"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// A call is a system call, and what a filter should answer.
type call struct {
	name   string
	number uint32
	args   []uint32
	want   code
}

// checkFilter runs a filter in an interpreter, on calls that a test could not make.
func checkFilter(t *testing.T, filter code, calls []call) {
	vm, err := bpf.NewVM(filter)
	if err != nil {
		t.Fatal(err)
	}
	check := func(arch uint32, c call) {
		data := make([]byte, 64) // the interpreter is for packets, so its words are big-endian
		binary.BigEndian.PutUint32(data, c.number)
		binary.BigEndian.PutUint32(data[4:], arch)
		for i, arg := range c.args {
			binary.BigEndian.PutUint32(data[16+8*i:], arg)
		}
		if got, err := vm.Run(data); err != nil || c.want[0] != (bpf.RetConstant{Val: uint32(got)}) {
			t.Errorf("%s: got %#x, %v; want %v", c.name, got, err, c.want)
		}
	}
	check(unix.AUDIT_ARCH_I386, call{"a foreign architecture", unix.SYS_READ, nil, kill})
	check(auditArch, call{"an x32 call", x32 | unix.SYS_READ, nil, unknown})
	for _, c := range calls {
		check(auditArch, c)
	}
}

// futureCall is a number that no kernel has given out.
const futureCall = 4000

func TestTheFilterOfAProcess(t *testing.T) {
	const pid = 4242
	checkFilter(t, processFilter(pid), []call{
		{"a read", unix.SYS_READ, nil, pass},
		{"a call of a later kernel", futureCall, nil, deny},
		{"a socket", unix.SYS_SOCKET, []uint32{unix.AF_UNIX}, deny},
		{"lifting a limit", unix.SYS_PRLIMIT64, []uint32{0, unix.RLIMIT_DATA}, deny},
		{"a signal to itself", unix.SYS_TGKILL, []uint32{pid, 1}, pass},
		{"a signal to another", unix.SYS_TGKILL, []uint32{pid + 1, pid}, deny},
		{"a signal to its group", unix.SYS_KILL, []uint32{0, 9}, deny},
		{"a thread", unix.SYS_CLONE, []uint32{unix.CLONE_VM | unix.CLONE_THREAD}, pass},
		{"a process", unix.SYS_CLONE, []uint32{unix.CLONE_VM | unix.CLONE_VFORK}, deny},
		{"clone3", unix.SYS_CLONE3, nil, unknown},
		{"typing into a terminal", unix.SYS_IOCTL, []uint32{0, unix.TIOCSTI}, deny},
		{"a file's flags, by descriptor", unix.SYS_IOCTL, []uint32{3, unix.FS_IOC_SETFLAGS}, deny},
		{"a file's flags, by path", unix.SYS_FILE_SETATTR, nil, deny},
		{"not blocking", unix.SYS_FCNTL, []uint32{3, unix.F_SETFL, unix.O_NONBLOCK}, pass},
		{"signals on input", unix.SYS_FCNTL, []uint32{3, unix.F_SETFL, unix.O_NONBLOCK | unix.O_ASYNC}, deny},
		{"choosing who gets them", unix.SYS_FCNTL, []uint32{3, unix.F_SETOWN, pid + 1}, deny},
		{"naming a mapping", unix.SYS_PRCTL, []uint32{unix.PR_SET_VMA}, pass},
		{"another prctl", unix.SYS_PRCTL, []uint32{unix.PR_SET_PTRACER}, deny},
	})
}

func TestTheFilterOfAThread(t *testing.T) {
	const tid = 4242
	checkFilter(t, threadFilter(tid), []call{
		{"a program", unix.SYS_EXECVE, nil, pass},
		{"a call of a later kernel", futureCall, nil, pass},
		{"a raw socket", unix.SYS_SOCKET, []uint32{unix.AF_PACKET, unix.SOCK_RAW}, deny},
		{"a pair of streams", unix.SYS_SOCKETPAIR, []uint32{unix.AF_UNIX, unix.SOCK_STREAM | unix.SOCK_CLOEXEC}, pass},
		{"a pair for datagrams", unix.SYS_SOCKETPAIR, []uint32{unix.AF_UNIX, unix.SOCK_DGRAM}, deny},
		{"a pair on a network", unix.SYS_SOCKETPAIR, []uint32{unix.AF_TIPC, unix.SOCK_STREAM}, deny},
		{"a ring", unix.SYS_IO_URING_SETUP, nil, unknown},
		{"typing into a terminal", unix.SYS_IOCTL, []uint32{0, unix.TIOCSTI}, deny},
		{"asking about a terminal", unix.SYS_IOCTL, []uint32{0, unix.TCGETS}, pass},
		{"a reboot", unix.SYS_REBOOT, nil, deny},
		{"a signal to a child", unix.SYS_KILL, []uint32{tid + 1, 9}, pass},
		{"a signal to the thread", unix.SYS_KILL, []uint32{tid, 9}, deny},
		{"tracing a child, as LeakSanitizer does", unix.SYS_PTRACE, []uint32{unix.PTRACE_ATTACH, tid + 1}, pass},
		{"tracing the thread", unix.SYS_PTRACE, []uint32{unix.PTRACE_ATTACH, tid}, deny},
	})
}
