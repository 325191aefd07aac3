//go:build amd64 || arm64

package confine

import (
	"encoding/binary"
	"testing"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// The filter is run here by an interpreter, on calls that a test could not make.
func TestTheFilterJudgesCalls(t *testing.T) {
	const pid = 4242
	vm, err := bpf.NewVM(filter(pid))
	if err != nil {
		t.Fatal(err)
	}
	tests := []struct {
		name                        string
		arch, number, first, second uint32
		want                        code
	}{
		{"a read", auditArch, unix.SYS_READ, 0, 0, pass},
		{"a foreign architecture", unix.AUDIT_ARCH_I386, unix.SYS_READ, 0, 0, kill},
		{"an x32 call", auditArch, x32 | unix.SYS_READ, 0, 0, unknown},
		{"a socket", auditArch, unix.SYS_SOCKET, unix.AF_UNIX, 0, deny},
		{"lifting a limit", auditArch, unix.SYS_PRLIMIT64, 0, unix.RLIMIT_DATA, deny},
		{"a signal to itself", auditArch, unix.SYS_TGKILL, pid, 1, pass},
		{"a signal to another", auditArch, unix.SYS_TGKILL, pid + 1, pid, deny},
		{"a signal to its group", auditArch, unix.SYS_KILL, 0, 9, deny},
		{"a thread", auditArch, unix.SYS_CLONE, unix.CLONE_VM | unix.CLONE_THREAD, 0, pass},
		{"a process", auditArch, unix.SYS_CLONE, unix.CLONE_VM | unix.CLONE_VFORK, 0, deny},
		{"clone3", auditArch, unix.SYS_CLONE3, 0, 0, unknown},
		{"typing into a terminal", auditArch, unix.SYS_IOCTL, 0, unix.TIOCSTI, deny},
		{"asking about a terminal", auditArch, unix.SYS_IOCTL, 0, unix.TCGETS, pass},
	}
	for _, tt := range tests {
		data := make([]byte, 64) // the interpreter is for packets, so its words are big-endian
		for offset, word := range map[int]uint32{0: tt.number, 4: tt.arch, 16: tt.first, 24: tt.second} {
			binary.BigEndian.PutUint32(data[offset:], word)
		}
		if got, err := vm.Run(data); err != nil || tt.want[0] != (bpf.RetConstant{Val: uint32(got)}) {
			t.Errorf("%s: got %#x, %v; want %v", tt.name, got, err, tt.want)
		}
	}
}
