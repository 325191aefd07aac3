package proc

import (
	"fmt"
	"os"
	"runtime"
)

// An Exit is how a process ended.
type Exit struct {
	// Status is what it exited with, unless it crashed.
	Status int
	// Crash is "" if it exited, and otherwise the cause, such as "signal: killed".
	Crash string
}

func (e Exit) String() string {
	if e.Crash != "" {
		return e.Crash
	}
	return fmt.Sprintf("exit status %d", e.Status)
}

func exitOf(state *os.ProcessState) Exit {
	switch {
	case runtime.GOOS == "windows":
		return windowsExit(uint32(state.ExitCode()))
	case state.Exited():
		return Exit{Status: state.ExitCode()}
	}
	return Exit{Crash: state.String()}
}

// windowsExit tells a crash from an exit on Windows, which has no signals: an
// exception that nothing handles ends the process with its code as the status.
func windowsExit(status uint32) Exit {
	const (
		breakpoint      = 0x80000003
		cppException    = 0xE06D7363
		dotNetException = 0xE0434352
	)
	// The system's own errors begin with the digit C. That leaves out exit(-1).
	if status>>28 == 0xC || status == breakpoint || status == cppException || status == dotNetException {
		return Exit{Crash: fmt.Sprintf("exception %#x", status)}
	}
	return Exit{Status: int(status)}
}
