package python

import (
	"os"
	"os/exec"
	"syscall"
)

// inherit gives f to cmd, and returns the handle that it will have there.
func inherit(cmd *exec.Cmd, f *os.File) (uintptr, error) {
	handle := syscall.Handle(f.Fd())
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: []syscall.Handle{handle}}
	return uintptr(handle), syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT)
}
