//go:build amd64 || arm64

package confine

import (
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// This file builds and installs seccomp filters. It does not use go-seccomp-bpf,
// whose filters pass every call of a foreign architecture.

// code is part of a filter.
type code = []bpf.Instruction

// What a filter may load from struct seccomp_data. An argument is the low half
// of its register, which is all that the kernel reads of those tested here.
var (
	loadNumber = code{bpf.LoadAbsolute{Off: 0, Size: 4}}
	loadArch   = code{bpf.LoadAbsolute{Off: 4, Size: 4}}
	loadFirst  = code{bpf.LoadAbsolute{Off: 16, Size: 4}}
	loadSecond = code{bpf.LoadAbsolute{Off: 24, Size: 4}}
	loadThird  = code{bpf.LoadAbsolute{Off: 32, Size: 4}}

	loadThirdHigh = code{bpf.LoadAbsolute{Off: 36, Size: 4}} // for one that is a pointer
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

// when runs body if the word last loaded passes a test. A body that does not
// answer goes on to what follows it.
func when(test bpf.JumpTest, value uint32, body ...code) code {
	all := slices.Concat(body...)
	return append(code{bpf.JumpIf{Cond: test, Val: value, SkipFalse: uint8(len(all))}}, all...)
}

func is(value uint32, body ...code) code { return when(bpf.JumpEqual, value, body...) }

// anyOf is [is] for each of several values.
func anyOf(values []uint32, body ...code) (all code) {
	for _, value := range values {
		all = append(all, is(value, body...)...)
	}
	return all
}

// newFilter joins rules that test a call's number. A call of another ABI, whose
// numbers mean other things, never reaches them.
func newFilter(rules ...code) code {
	return slices.Concat(
		loadArch, when(bpf.JumpNotEqual, auditArch, kill),
		loadNumber, when(bpf.JumpGreaterOrEqual, x32, unknown),
		slices.Concat(rules...),
	)
}

// The threads that [install] puts a filter on.
const (
	thisThread  = 0
	everyThread = unix.SECCOMP_FILTER_FLAG_TSYNC
)

// install has the kernel apply a filter, for good.
func install(filter code, threads uintptr) error {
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
	thread, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, threads, uintptr(unsafe.Pointer(&program)))
	switch {
	case errno != 0:
		return fmt.Errorf("the kernel refused seccomp (%w)", errno)
	case thread != 0:
		return fmt.Errorf("thread %d could not take the seccomp filter", thread)
	}
	return nil
}
