package sandbox

import (
	"os"
	"runtime"
	"slices"
	"syscall"

	"lockstep/internal/sys/confine"
)

// goConfined starts f on a confined thread, which ends when f returns.
func goConfined(writable []string, f func()) error {
	entered := make(chan error)
	go func() {
		runtime.LockOSThread()
		if syscall.Gettid() == os.Getpid() {
			// The main thread cannot end, and it stands for the whole process when the
			// kernel judges a signal. While it is held here, f must get another.
			defer runtime.UnlockOSThread()
			entered <- goConfined(writable, f)
			return
		}
		// The thread stays locked, so Go runs nothing else on it and clones no thread from it.
		err := confine.Thread(slices.Concat(writable, devices()))
		entered <- err
		if err == nil {
			f()
		}
	}()
	return <-entered
}

// devices returns the devices that keep nothing of what is written to them.
func devices() []string {
	return slices.DeleteFunc([]string{os.DevNull, "/dev/zero", "/dev/full"}, func(path string) bool {
		_, err := os.Stat(path)
		return err != nil
	})
}
