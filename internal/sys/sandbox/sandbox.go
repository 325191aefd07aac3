// Package sandbox starts programs that may write only where they are told to, and
// that have no network. It is for programs that nobody has read, such as a
// fuzzer's. It is no defence against one that was written to get out.
//
// A program in a sandbox can read and execute whatever its user can. It can make no
// socket but a connected pair. From Linux 6.15 it cannot signal a process outside.
// It can still change the mode, times and attributes of its user's files anywhere,
// which Landlock does not cover. A 32-bit program is killed with SIGSYS.
//
// The kernel confines a thread, and a process inherits the confinement of the
// thread that started it. So a [Sandbox] is one confined thread that does nothing
// but start commands, and the rest of this process keeps its rights.
package sandbox

import (
	"errors"
	"fmt"
	"os/exec"
	"sync"
)

// A Sandbox starts commands. It is safe for concurrent use. A nil *Sandbox starts
// them unconfined.
type Sandbox struct {
	mu       sync.Mutex
	commands chan *exec.Cmd
	started  chan error // the outcome for the command last sent
	closed   bool
}

// Available returns nil if this system can have a sandbox, and otherwise why not.
func Available() error {
	s, err := New()
	s.Close()
	return err
}

// New returns a sandbox whose programs may write to the given files, under the
// given directories, and to devices such as /dev/null. Each path must exist. The
// right belongs to the directory and not to its name, so one that is removed and
// made again needs a new sandbox. The caller must call [Sandbox.Close].
func New(writable ...string) (*Sandbox, error) {
	s := &Sandbox{commands: make(chan *exec.Cmd), started: make(chan error)}
	if err := goConfined(writable, s.serve); err != nil {
		return nil, fmt.Errorf("making a sandbox: %w", err)
	}
	return s, nil
}

func (s *Sandbox) serve() {
	for cmd := range s.commands {
		s.started <- cmd.Start()
	}
}

// Start is cmd.Start in the sandbox. Wait for cmd as usual. Files that it is given
// open, such as its standard output, stay usable wherever they are.
func (s *Sandbox) Start(cmd *exec.Cmd) error {
	if s == nil {
		return cmd.Start()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return errors.New("the sandbox is closed")
	}
	s.commands <- cmd
	return <-s.started
}

// Close ends the sandbox's thread. Programs that are still running stay confined,
// and one that asked for a Pdeathsig gets it.
func (s *Sandbox) Close() {
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		s.closed = true
		close(s.commands)
	}
}
