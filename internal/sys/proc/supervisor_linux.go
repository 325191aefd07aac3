package proc

import (
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// ownProgram is this process's program, even if its file has since been replaced.
const ownProgram = "/proc/self/exe"

// NewSupervisor returns a Supervisor whose commands are started by start, or
// descend from a process that was.
func NewSupervisor(start Starter) Supervisor {
	if _, err := os.Lstat(ownProgram); err != nil {
		return groupSupervisor{start, NewGuard()}
	}
	return &treeSupervisor{start: start}
}

// A treeSupervisor has its commands run by a reaper; see reaper_linux.go.
type treeSupervisor struct {
	start  Starter
	reaper *reaper // nil until it is needed, and once it has been stopped
}

func (s *treeSupervisor) Run(ctx context.Context, c Command) (Exit, error) {
	if s.reaper == nil {
		r, err := startReaper(s.start)
		if err != nil {
			return Exit{}, fmt.Errorf("starting a supervising process: %w", err)
		}
		s.reaper = r
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if c.MaxMemory > 0 {
		defer watchDescendants(ctx, s.reaper.cmd.Process.Pid, c.MaxMemory, cancel)()
	}
	release := context.AfterFunc(ctx, s.reaper.stop)
	reply, err := s.reaper.run(c)
	switch stopped := !release(); {
	case stopped:
		s.Reset()
		return Exit{}, context.Cause(ctx)
	case err != nil:
		s.Reset()
		return Exit{}, fmt.Errorf("lost the process that supervised it: %w", err)
	case reply.Errno != 0:
		return Exit{}, &fs.PathError{Op: "fork/exec", Path: c.Path, Err: reply.Errno}
	}
	return reply.Exit, nil
}

func (s *treeSupervisor) Close() { s.Reset() }

func (s *treeSupervisor) Reset() {
	if s.reaper != nil {
		s.reaper.stop()
		s.reaper.streams.Close()
		s.reaper = nil
	}
}

// A reaper is the supervisor's hold on a reaper process.
type reaper struct {
	cmd      *exec.Cmd
	requests *gob.Encoder
	replies  *gob.Decoder
	streams  *os.File // the socket that carries each command's streams
	// stop returns once the reaper and all below it have gone. It may be called
	// at any time, and more than once.
	stop func()
}

// stopTimeout is how long a reaper has to end its descendants and exit.
const stopTimeout = 2 * time.Second

func startReaper(start Starter) (*reaper, error) {
	sockets, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, os.NewSyscallError("socketpair", err)
	}
	streams := os.NewFile(uintptr(sockets[0]), "streams")
	theirs := os.NewFile(uintptr(sockets[1]), "streams")
	defer theirs.Close()

	cmd := &exec.Cmd{Path: ownProgram, Args: []string{reaperName}, Env: []string{}, ExtraFiles: []*os.File{theirs}}
	Isolate(cmd) // out of reach of the terminal's Ctrl-C
	var out io.Reader
	in, err := cmd.StdinPipe()
	if err == nil {
		out, err = cmd.StdoutPipe()
	}
	if err == nil {
		err = start(cmd)
	}
	if err != nil {
		streams.Close()
		return nil, err
	}
	stop := sync.OnceFunc(func() {
		in.Close()
		defer time.AfterFunc(stopTimeout, func() { Kill(cmd.Process) }).Stop()
		cmd.Wait()
	})
	return &reaper{cmd, gob.NewEncoder(in), gob.NewDecoder(out), streams, stop}, nil
}

// run has the reaper run c, and waits for its reply.
func (r *reaper) run(c Command) (reply reaperReply, err error) {
	streams := unix.UnixRights(int(c.Stdin.Fd()), int(c.Stdout.Fd()), int(c.Stderr.Fd()))
	if err := unix.Sendmsg(int(r.streams.Fd()), []byte{0}, streams, nil, unix.MSG_NOSIGNAL); err != nil {
		return reply, os.NewSyscallError("sendmsg", err)
	}
	if err := r.requests.Encode(reaperRequest{c.Path, c.Args, c.cmd().Environ(), c.Dir}); err != nil {
		return reply, err
	}
	err = r.replies.Decode(&reply)
	return reply, err
}
